# EVOLVE-BLOCK-START
def guess(seed: int = 0) -> float:
    return 1.0


# EVOLVE-BLOCK-END
