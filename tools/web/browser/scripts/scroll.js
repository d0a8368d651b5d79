// Scrolls a frame. A list that loads on scrolling is often in a box of its own, so each such box moves too.
(to) => {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) => [element, ...(element.shadowRoot ? within(element.shadowRoot) : [])]);
  const moves = (box) => box.scrollHeight > box.clientHeight + 50 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  for (const box of new Set([document.scrollingElement, ...within(document).filter(moves)])) {
    const screen = 0.9 * Math.min(box?.clientHeight, innerHeight);
    box?.scrollBy({ top: { down: screen, up: -screen, bottom: box.scrollHeight, top: -box.scrollHeight }[to], behavior: "instant" });
  }
}
