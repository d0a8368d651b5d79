"""Sites that have tools of their own: Wikipedia, arXiv and YouTube."""
