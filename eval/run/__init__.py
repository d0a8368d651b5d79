"""Running tasks: the runner, the solver, sweeps, budgets, pools and reruns."""
