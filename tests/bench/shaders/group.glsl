// Reductions over a whole group of up to 256 threads. Every thread gets the result.
shared float subgroup_results[256];

float group_sum(float value) {
    value = subgroupAdd(value);
    if (subgroupElect())
        subgroup_results[gl_SubgroupID] = value;
    barrier();
    value = 0.0;
    for (uint s = gl_SubgroupInvocationID; s < gl_NumSubgroups; s += gl_SubgroupSize)
        value += subgroup_results[s];
    return subgroupAdd(value);
}

float group_max(float value) {
    value = subgroupMax(value);
    if (subgroupElect())
        subgroup_results[gl_SubgroupID] = value;
    barrier();
    for (uint s = gl_SubgroupInvocationID; s < gl_NumSubgroups; s += gl_SubgroupSize)
        value = max(value, subgroup_results[s]);
    barrier(); // the next reduction overwrites the results
    return subgroupMax(value);
}
