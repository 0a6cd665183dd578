// Finding which posed geometry a workgroup works on.

// `first_groups` holds each job's first workgroup, for vertices in x and for clusters in y.
uint job_of_group(uint stage) {
    uint low = 0u, high = p.jobs.count;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (AT(p.jobs, middle).first_groups[stage] <= group_index()) low = middle;
        else high = middle;
    }
    return low;
}

uint index_in_job(DeformJob job, uint stage) { return (group_index() - job.first_groups[stage]) * gl_WorkGroupSize.x + gl_LocalInvocationIndex; }
