"""The charts. Each draws results, and computes none."""
