"""What every model that learns shares: the loop, its processes, and the folder that it leaves."""
