/* The Vulkan functions that the runtime calls and that can fail, each with the handle that it makes, and those that
 * destroy a handle. faults.c includes this with several meanings of the two macros. */
CALLS(vkCreateInstance,
      (const VkInstanceCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkInstance *pInstance),
      (pCreateInfo, pAllocator, pInstance), pInstance)
CALLS(vkEnumeratePhysicalDevices,
      (VkInstance instance, uint32_t *pPhysicalDeviceCount, VkPhysicalDevice *pPhysicalDevices),
      (instance, pPhysicalDeviceCount, pPhysicalDevices), NULL)
CALLS(vkCreateDevice,
      (VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkDevice *pDevice),
      (physicalDevice, pCreateInfo, pAllocator, pDevice), pDevice)
DESTROYS(vkDestroyDevice, (VkDevice device, const VkAllocationCallbacks *pAllocator), (device, pAllocator), device)
CALLS(vkEnumerateInstanceExtensionProperties,
      (const char *pLayerName, uint32_t *pPropertyCount, VkExtensionProperties *pProperties),
      (pLayerName, pPropertyCount, pProperties), NULL)
CALLS(vkEnumerateDeviceExtensionProperties,
      (VkPhysicalDevice physicalDevice, const char *pLayerName, uint32_t *pPropertyCount,
       VkExtensionProperties *pProperties),
      (physicalDevice, pLayerName, pPropertyCount, pProperties), NULL)
CALLS(vkQueueSubmit, (VkQueue queue, uint32_t submitCount, const VkSubmitInfo *pSubmits, VkFence fence),
      (queue, submitCount, pSubmits, fence), NULL)
CALLS(vkDeviceWaitIdle, (VkDevice device), (device), NULL)
CALLS(vkAllocateMemory,
      (VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo, const VkAllocationCallbacks *pAllocator,
       VkDeviceMemory *pMemory),
      (device, pAllocateInfo, pAllocator, pMemory), pMemory)
DESTROYS(vkFreeMemory, (VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *pAllocator),
         (device, memory, pAllocator), memory)
CALLS(vkMapMemory,
      (VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags,
       void **ppData),
      (device, memory, offset, size, flags, ppData), NULL)
CALLS(vkBindBufferMemory, (VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize memoryOffset),
      (device, buffer, memory, memoryOffset), NULL)
CALLS(vkCreateFence,
      (VkDevice device, const VkFenceCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkFence *pFence),
      (device, pCreateInfo, pAllocator, pFence), pFence)
DESTROYS(vkDestroyFence, (VkDevice device, VkFence fence, const VkAllocationCallbacks *pAllocator),
         (device, fence, pAllocator), fence)
CALLS(vkResetFences, (VkDevice device, uint32_t fenceCount, const VkFence *pFences), (device, fenceCount, pFences),
      NULL)
CALLS(vkWaitForFences,
      (VkDevice device, uint32_t fenceCount, const VkFence *pFences, VkBool32 waitAll, uint64_t timeout),
      (device, fenceCount, pFences, waitAll, timeout), NULL)
CALLS(vkCreateQueryPool,
      (VkDevice device, const VkQueryPoolCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkQueryPool *pQueryPool),
      (device, pCreateInfo, pAllocator, pQueryPool), pQueryPool)
DESTROYS(vkDestroyQueryPool, (VkDevice device, VkQueryPool queryPool, const VkAllocationCallbacks *pAllocator),
         (device, queryPool, pAllocator), queryPool)
CALLS(vkGetQueryPoolResults,
      (VkDevice device, VkQueryPool queryPool, uint32_t firstQuery, uint32_t queryCount, size_t dataSize, void *pData,
       VkDeviceSize stride, VkQueryResultFlags flags),
      (device, queryPool, firstQuery, queryCount, dataSize, pData, stride, flags), NULL)
CALLS(vkCreateBuffer,
      (VkDevice device, const VkBufferCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkBuffer *pBuffer),
      (device, pCreateInfo, pAllocator, pBuffer), pBuffer)
DESTROYS(vkDestroyBuffer, (VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *pAllocator),
         (device, buffer, pAllocator), buffer)
CALLS(vkCreateShaderModule,
      (VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkShaderModule *pShaderModule),
      (device, pCreateInfo, pAllocator, pShaderModule), pShaderModule)
DESTROYS(vkDestroyShaderModule, (VkDevice device, VkShaderModule shaderModule, const VkAllocationCallbacks *pAllocator),
         (device, shaderModule, pAllocator), shaderModule)
CALLS(vkCreatePipelineCache,
      (VkDevice device, const VkPipelineCacheCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkPipelineCache *pPipelineCache),
      (device, pCreateInfo, pAllocator, pPipelineCache), pPipelineCache)
DESTROYS(vkDestroyPipelineCache,
         (VkDevice device, VkPipelineCache pipelineCache, const VkAllocationCallbacks *pAllocator),
         (device, pipelineCache, pAllocator), pipelineCache)
CALLS(vkGetPipelineCacheData, (VkDevice device, VkPipelineCache pipelineCache, size_t *pDataSize, void *pData),
      (device, pipelineCache, pDataSize, pData), NULL)
CALLS(vkCreateComputePipelines,
      (VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount,
       const VkComputePipelineCreateInfo *pCreateInfos, const VkAllocationCallbacks *pAllocator,
       VkPipeline *pPipelines),
      (device, pipelineCache, createInfoCount, pCreateInfos, pAllocator, pPipelines), pPipelines)
CALLS(vkCreatePipelineLayout,
      (VkDevice device, const VkPipelineLayoutCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkPipelineLayout *pPipelineLayout),
      (device, pCreateInfo, pAllocator, pPipelineLayout), pPipelineLayout)
DESTROYS(vkDestroyPipelineLayout,
         (VkDevice device, VkPipelineLayout pipelineLayout, const VkAllocationCallbacks *pAllocator),
         (device, pipelineLayout, pAllocator), pipelineLayout)
CALLS(vkCreateCommandPool,
      (VkDevice device, const VkCommandPoolCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator,
       VkCommandPool *pCommandPool),
      (device, pCreateInfo, pAllocator, pCommandPool), pCommandPool)
DESTROYS(vkDestroyCommandPool, (VkDevice device, VkCommandPool commandPool, const VkAllocationCallbacks *pAllocator),
         (device, commandPool, pAllocator), commandPool)
CALLS(vkAllocateCommandBuffers,
      (VkDevice device, const VkCommandBufferAllocateInfo *pAllocateInfo, VkCommandBuffer *pCommandBuffers),
      (device, pAllocateInfo, pCommandBuffers), pCommandBuffers)
CALLS(vkBeginCommandBuffer, (VkCommandBuffer commandBuffer, const VkCommandBufferBeginInfo *pBeginInfo),
      (commandBuffer, pBeginInfo), NULL)
CALLS(vkEndCommandBuffer, (VkCommandBuffer commandBuffer), (commandBuffer), NULL)
CALLS(vkGetMemoryHostPointerPropertiesEXT,
      (VkDevice device, VkExternalMemoryHandleTypeFlagBits handleType, const void *pHostPointer,
       VkMemoryHostPointerPropertiesEXT *pMemoryHostPointerProperties),
      (device, handleType, pHostPointer, pMemoryHostPointerProperties), NULL)
