// Breadth-first search, a launch for each level: the vertices of the frontier claim their unvisited neighbours.
__kernel void reset(__global int *levels) { levels[get_global_id(0)] = get_global_id(0) == 0 ? 0 : -1; }

__kernel void expand(__global const int *starts, __global const int *targets, __global int *levels,
                     __global const int *frontier, int frontier_size, __global int *next_frontier,
                     __global int *next_size, int level) {
  if (get_global_id(0) >= frontier_size)
    return;
  const int vertex = frontier[get_global_id(0)];
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
    const int target = targets[edge];
    if (levels[target] < 0 && atomic_cmpxchg(&levels[target], -1, level) == -1)
      next_frontier[atomic_inc(next_size)] = target;
  }
}
