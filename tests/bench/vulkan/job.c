/* Records and runs a workload's shaders. */
#include "job.h"

#include <string.h>

typedef struct {
    VkPipelineLayout layout;
    VkDescriptorSet sets[MOST_PASSES];
    VkPipeline pipelines[MOST_PASSES];
} Program;

static void create_buffers(PeerJob *job, bool import) {
    for (int k = 0; k < array_count(job->workload); k++) {
        const Array *array = &job->workload->arrays[k];
        size_t bytes = array_bytes(array);
        if (import && array->role != SCRATCH) {
            job->buffers[k] = peer_import_buffer(job->device, job->host[k], bytes);
            continue;
        }
        job->buffers[k] = peer_create_buffer(job->device, bytes, PEER_DEVICE_LOCAL);
        if (array->role != SCRATCH)
            job->staging[k] =
                peer_create_buffer(job->device, bytes, array->role == INPUT ? PEER_UPLOAD : PEER_DOWNLOAD);
    }
}

static VkDescriptorSetLayout create_set_layout(const PeerJob *job) {
    uint32_t count = (uint32_t)array_count(job->workload);
    VkDescriptorSetLayoutBinding bindings[MOST_ARRAYS];
    for (uint32_t k = 0; k < count; k++)
        bindings[k] =
            (VkDescriptorSetLayoutBinding){k, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
    VkDescriptorSetLayout layout;
    PEER_CHECK(vkCreateDescriptorSetLayout(job->device->handle, &layout_info, NULL, &layout));
    return layout;
}

static VkDescriptorSet create_set(const PeerJob *job, VkDescriptorSetLayout layout, const char *arrays) {
    VkDevice device = job->device->handle;
    uint32_t count = (uint32_t)array_count(job->workload);
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
    VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &layout};
    PEER_CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &set_info.descriptorPool));
    VkDescriptorSet set;
    PEER_CHECK(vkAllocateDescriptorSets(device, &set_info, &set));

    for (uint32_t k = 0; k < count && arrays[k]; k++) {
        VkDescriptorBufferInfo buffer = {job->buffers[arrays[k] - '0'].handle, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      .dstBinding = k,
                                      .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set;
}

static VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const Pass *pass) {
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = pass->shader->bytes,
                                       .pCode = pass->shader->words};
    VkSpecializationMapEntry entries[] = {{0, 0, sizeof(uint32_t)}, {1, sizeof(uint32_t), sizeof(uint32_t)}};
    VkSpecializationInfo constants = {2, entries, sizeof pass->constants, pass->constants};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main",
                                                  .pSpecializationInfo = &constants},
                                        .layout = layout};
    PEER_CHECK(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    VkPipeline pipeline;
    PEER_CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static bool is_same_pipeline(const Pass *a, const Pass *b) {
    return a->shader == b->shader && memcmp(a->constants, b->constants, sizeof a->constants) == 0;
}

static Program create_program(const PeerJob *job) {
    VkDescriptorSetLayout set_layout = create_set_layout(job);
    Program program = {0};
    VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job->workload->passes[0].pushed};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &pushed};
    PEER_CHECK(vkCreatePipelineLayout(job->device->handle, &info, NULL, &program.layout));
    for (int p = 0; p < MOST_PASSES && job->workload->passes[p].groups[0]; p++) {
        const Pass *pass = &job->workload->passes[p];
        program.sets[p] = create_set(job, set_layout, pass->bindings ? pass->bindings : "01234");
        program.pipelines[p] = p > 0 && is_same_pipeline(pass, pass - 1)
                                   ? program.pipelines[p - 1]
                                   : create_pipeline(job->device->handle, program.layout, pass);
    }
    return program;
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after) {
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, before, after, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void record_copies(const PeerJob *job, VkCommandBuffer commands, Role role) {
    for (int k = 0; k < array_count(job->workload); k++) {
        if (job->workload->arrays[k].role != role)
            continue;
        VkBufferCopy region = {.size = array_bytes(&job->workload->arrays[k])};
        VkBuffer device = job->buffers[k].handle, staging = job->staging[k].handle;
        vkCmdCopyBuffer(commands, role == INPUT ? staging : device, role == INPUT ? device : staging, 1, &region);
    }
}

static VkCommandBuffer record(const PeerJob *job, const Program *program, bool with_copies) {
    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, copy = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkCommandBuffer commands = peer_begin_commands(job->device);
    if (with_copies) {
        record_copies(job, commands, INPUT);
        barrier(commands, copy, compute);
    }
    for (int p = 0; p < MOST_PASSES && program->pipelines[p]; p++) {
        const Pass *pass = &job->workload->passes[p];
        if (p > 0)
            barrier(commands, compute, compute);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipelines[p]);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1, &program->sets[p], 0,
                                NULL);
        vkCmdPushConstants(commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof pass->pushed,
                           pass->pushed);
        vkCmdDispatch(commands, pass->groups[0], pass->groups[1] ? pass->groups[1] : 1, 1);
    }
    if (with_copies) {
        barrier(commands, compute, copy);
        record_copies(job, commands, OUTPUT);
    }
    barrier(commands, with_copies ? copy : compute, VK_PIPELINE_STAGE_HOST_BIT);
    PEER_CHECK(vkEndCommandBuffer(commands));
    return commands;
}

PeerJob peer_prepare(const PeerDevice *device, const Workload *workload, void *const *host, bool import) {
    PeerJob job = {.device = device, .workload = workload, .host = host};
    create_buffers(&job, import);
    Program program = create_program(&job);
    job.compute_only = record(&job, &program, false);
    job.whole = import ? job.compute_only : record(&job, &program, true);
    return job;
}

void peer_run(const PeerJob *job) {
    const Array *arrays = job->workload->arrays;
    for (int k = 0; k < MOST_ARRAYS; k++)
        if (job->staging[k].mapped && arrays[k].role == INPUT)
            memcpy(job->staging[k].mapped, job->host[k], array_bytes(&arrays[k]));
    peer_submit_and_wait(job->device, job->whole);
    for (int k = 0; k < MOST_ARRAYS; k++)
        if (job->staging[k].mapped && arrays[k].role == OUTPUT)
            memcpy(job->host[k], job->staging[k].mapped, array_bytes(&arrays[k]));
}

void peer_run_resident(const PeerJob *job) { peer_submit_and_wait(job->device, job->compute_only); }
