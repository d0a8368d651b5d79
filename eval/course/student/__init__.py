"""Taking part in a course: answering its questions and submitting the answers."""
