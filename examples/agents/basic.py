"""An agent in the shape of the Agents Course's template. It gives one answer to every question."""


class BasicAgent:
    def __call__(self, question: str) -> str:
        print(f"The question begins: {question[:50]}")
        return "This is a default answer."
