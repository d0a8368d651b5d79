tools: [homework/my_tools.py:is_valid_isbn]
