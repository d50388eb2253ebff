// cl_khr_command_buffer_mutable_dispatch: changing a launch that has been recorded.
#include "CommandBuffer.h"
#include "InfoWriter.h"
#include "Recordable.h"

#include "weft/runtime/LaunchChecks.h"

#include <unordered_map>

namespace weft {
namespace {

bool hasUniformGroups(const device::NdRange &Range) {
  return std::ranges::equal(Range.Global, Range.Local,
                            [](uint64_t Global, uint64_t Local) { return Local == 0 || Global % Local == 0; });
}

void requireUpdatable(const MutableLaunch &Launch, const api::DispatchUpdate &Given) {
  requireListAgrees(Given.Arguments, Given.ArgumentCount);
  requireListAgrees(Given.SvmArguments, Given.SvmArgumentCount);
  requireListAgrees(Given.ExecutionInfo, Given.ExecutionInfoCount);
  const cl_bitfield Fields = (Given.Offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
                             (Given.Global ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
                             (Given.Local ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
                             (Given.Arguments || Given.SvmArguments ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
                             (Given.ExecutionInfo ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
  require((Fields & ~Launch.UpdatableFields) == 0, CL_INVALID_OPERATION, "a field was not recorded as updatable");
  require(Given.Dimensions == 0 || Given.Dimensions == Launch.Current.Range.Dimensions, CL_INVALID_OPERATION,
          "work_dim is not the one that was recorded");
}

void apply(const api::DispatchUpdate &Given, MutableLaunch::State &Launch) {
  Kernel &Own = *Launch.Arguments;
  for (const auto &[Index, Size, Value] : std::span(Given.Arguments, Given.ArgumentCount))
    setKernelArgument(Own, Index, Size, Value);
  for (const auto &[Index, Size, Address] : std::span(Given.SvmArguments, Given.SvmArgumentCount))
    setKernelSvmArgument(Own, Index, Address);
  for (const auto &[Name, Size, Value] : std::span(Given.ExecutionInfo, Given.ExecutionInfoCount))
    setKernelExecutionInfo(Own, Name, Size, Value);

  const device::NdRange Old = Launch.Range;
  Launch.Range = checkedGlobalRange(Old.Dimensions, Given.Offset ? Given.Offset : Old.Offset.data(),
                                    Given.Global ? Given.Global : Old.Global.data());
  setGivenLocalSize(Launch.Range, Given.Local || Old.Local[0] == 0 ? Given.Local : Old.Local.data());
}

void queryLaunch(const MutableLaunch &Subject, cl_mutable_command_info_khr Name, InfoWriter Out) {
  const device::NdRange &Range = Subject.Current.Range;
  const auto Write = [&](const device::Sizes &Each) { Out.writeArray<size_t>({Each.data(), Range.Dimensions}); };
  switch (Name) {
  case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: return Out.write<cl_command_queue>(wrap(&Subject.Buffer.queue()));
  case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: return Out.write<cl_command_buffer_khr>(wrap(&Subject.Buffer));
  case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: return Out.write<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
  case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: return Out.writeArray<cl_properties>(Subject.Properties);
  case CL_MUTABLE_DISPATCH_KERNEL_KHR: return Out.write<cl_kernel>(wrap(Subject.Original.get()));
  case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return Out.write<cl_uint>(Range.Dimensions);
  case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return Write(Range.Offset);
  case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: return Write(Range.Global);
  case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: return Write(Range.Local);
  default: refuseQuery();
  }
}

} // namespace

cl_int api::clUpdateMutableCommandsKHR(cl_command_buffer_khr Handle, cl_uint Count, const cl_uint *Types,
                                       const void **Configurations) {
  return apiCall(Handle, [&] {
    CommandBuffer &Recorded = unwrap<CommandBuffer>(Handle);
    require(Recorded.options().IsMutable && Recorded.stage() != CommandBuffer::Stage::Recording, CL_INVALID_OPERATION,
            "the command buffer is not mutable, or has not been finalized");
    requireListAgrees(Types, Count);
    requireListAgrees(Configurations, Count);

    std::vector<CommandBuffer::Update> Updates;
    std::unordered_map<const MutableLaunch *, size_t> Places;
    for (cl_uint Index = 0; Index < Count; ++Index) {
      require(Types[Index] == DispatchUpdateType && Configurations[Index], CL_INVALID_VALUE,
              "a configuration is null, or of an unknown type");
      const auto &Given = *static_cast<const DispatchUpdate *>(Configurations[Index]);
      MutableLaunch &Launch = unwrap<MutableLaunch>(Given.Command);
      require(&Launch.Buffer == &Recorded, CL_INVALID_MUTABLE_COMMAND_KHR, "the command is another command buffer's");
      requireUpdatable(Launch, Given);
      const auto [Place, IsNew] = Places.try_emplace(&Launch, Updates.size());
      if (IsNew)
        Updates.push_back({&Launch, {Launch.Current.Arguments->clone(), Launch.Current.Range}, {}});
      apply(Given, Updates[Place->second].Wanted);
    }
    for (auto &[Launch, Wanted, Work] : Updates) {
      require(hasUniformGroups(Wanted.Range) == hasUniformGroups(Launch->Current.Range), CL_INVALID_OPERATION,
              "the update changes whether the groups are uniform");
      Work = createRecordedLaunch(Recorded.queue(), *Wanted.Arguments, Wanted.Range, true);
    }
    Recorded.update(Updates);
  });
}

cl_int api::clGetMutableCommandInfoKHR(cl_mutable_command_khr Handle, cl_uint Name, size_t Room, void *Value,
                                       size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryLaunch(unwrap<MutableLaunch>(Handle), Name, {Room, Value, SizeOut}); });
}

} // namespace weft
