"""The forces with which the points of a t-SNE map push each other apart."""

from numpy import float32, uint64

from ..runtime.arrays import Floats
from .compiler import kernel, reassociated


@reassociated
def _sums_for(x: Floats, y: Floats, own_x: float, own_y: float) -> tuple[float, float, float]:
    """The force on one point along x and along y, and the sum of its w_ij."""
    force_x = force_y = total_weight = float32(0)
    for other in range(len(x)):
        x_distance = own_x - x[uint64(other)]
        y_distance = own_y - y[uint64(other)]
        weight = float32(1) / (float32(1) + x_distance * x_distance + y_distance * y_distance)
        total_weight += weight
        force_x += weight * weight * x_distance
        force_y += weight * weight * y_distance
    return float(force_x), float(force_y), float(total_weight)


@kernel
def repel(x: Floats, y: Floats, forces: Floats) -> float:
    """Fill `forces` (n_points, 2) with Σ_j w_ij² (p_i − p_j), and return Σ_i≠j w_ij.

    The point p_i is at `x[i]` and `y[i]`, and w_ij = 1 / (1 + |p_i − p_j|²).
    """
    total_weight = -float(len(x))  # which cancels each point's w_ii of 1
    for point in range(len(x)):
        force_x, force_y, weight = _sums_for(x, y, x[point], y[point])
        forces[point, 0] = force_x
        forces[point, 1] = force_y
        total_weight += weight
    return total_weight
