"""Teaching a course: hosting an assignment, handing out exercises and marking them."""
