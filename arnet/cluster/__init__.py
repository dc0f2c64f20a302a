"""SLURM jobs and sweeps."""
