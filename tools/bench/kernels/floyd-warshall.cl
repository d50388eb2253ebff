// All shortest paths, a launch for each intermediate vertex.
__kernel void relax(__global uint *distance, uint vertices, uint via) {
  const uint to = get_global_id(0), from = get_global_id(1);
  const uint detour = distance[from * vertices + via] + distance[via * vertices + to];
  if (detour < distance[from * vertices + to])
    distance[from * vertices + to] = detour;
}
