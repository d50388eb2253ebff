#include "Platform.h"

#include "weft/abi/SpirV.h"
#include "weft/build/ProgramBinary.h"
#include "weft/device/Profile.h"
#include "weft/runtime/Nesting.h"
#include "weft/runtime/Program.h"

#include <cstring>
#include <numeric>

namespace weft {
namespace {

using Notification = void(CL_CALLBACK *)(cl_program, void *);

std::vector<Ref<Device>> checkedDevices(const Context &Owner, cl_uint Count, const cl_device_id *Handles) {
  require(Handles && Count != 0, CL_INVALID_VALUE, "no device is given");
  std::vector<Ref<Device>> Devices;
  for (const cl_device_id Handle : std::span(Handles, Count))
    Devices.emplace_back(unwrapDeviceOf(Owner, Handle));
  return Devices;
}

size_t checkedIndex(const Program &Subject, cl_device_id Handle) {
  const size_t Index = Subject.indexOf(unwrap<Device>(Handle));
  require(Index != Subject.devices().size(), CL_INVALID_DEVICE, "the device is not one of the program's");
  return Index;
}

/// The places of the listed devices among the program's; all of them for an empty list.
std::vector<size_t> checkedTargets(const Program &Subject, cl_uint Count, const cl_device_id *Handles) {
  requireListAgrees(Handles, Count);
  std::vector<size_t> Targets(Handles ? 0 : Subject.devices().size());
  std::iota(Targets.begin(), Targets.end(), 0);
  for (const cl_device_id Handle : std::span(Handles, Count))
    Targets.push_back(checkedIndex(Subject, Handle));
  return Targets;
}

void requireIntermediateLanguage() {
  require(device::profile().has("cl_khr_il_program"), CL_INVALID_OPERATION,
          "the device takes no SPIR-V: Weft was built without it, or the profile has none");
}

/// Builds end before their call returns, which the specification allows, so the callback comes right here.
struct Conclusion {
  Notification Notify;
  void *UserData;
  cl_int BadOptions;
  cl_int Failure;

  void report(Program &Subject, size_t Index, abi::BuildStatus Status) const {
    const std::string Log = Status != abi::BuildStatus::Success ? Subject.buildOf(Index).Log : "";
    if (Notify && Status != abi::BuildStatus::InvalidOptions)
      runWithBoundedNesting([*this, Built = Ref(Subject)] { Notify(wrap(Built.get()), UserData); });
    if (Status != abi::BuildStatus::Success)
      refuse(Status == abi::BuildStatus::InvalidOptions ? BadOptions : Failure, Log);
  }
};

std::vector<abi::NamedSource> checkedHeaders(const Program &Subject, cl_uint Count, const cl_program *Headers,
                                             const char **Names) {
  requireListAgrees(Headers, Count);
  requireListAgrees(Names, Count);
  std::vector<abi::NamedSource> Sources;
  for (cl_uint Index = 0; Index < Count; ++Index) {
    const Program &Header = unwrap<Program>(Headers[Index]);
    requireSameContext(Subject, Header);
    require(Names[Index] != nullptr, CL_INVALID_VALUE, "a header's name is null");
    require(Header.origin() == Program::Origin::Source, CL_INVALID_OPERATION, "a header has no source");
    Sources.push_back({Names[Index], Header.text()});
  }
  return Sources;
}

using Modules = std::vector<std::shared_ptr<const build::Module>>;

/// Each input has a compiled object or a library for the device, or none of them has.
Modules linkInputsFor(const Device &Target, std::span<const cl_program> Handles) {
  Modules Inputs;
  for (const cl_program Handle : Handles) {
    const Program &Input = unwrap<Program>(Handle);
    const size_t Index = Input.indexOf(Target);
    const Program::Build Built = Index != Input.devices().size() ? Input.buildOf(Index) : Program::Build();
    require(Built.Status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "an input is still being built");
    if (Built.Binary && Built.Binary->portable().Kind != abi::ModuleKind::Executable)
      Inputs.push_back(Built.Binary);
  }
  require(Inputs.empty() || Inputs.size() == Handles.size(), CL_INVALID_OPERATION,
          "only some inputs hold a compiled object or a library for a device");
  return Inputs;
}

/// Links once for each distinct list of inputs. Returns the worst outcome, and a device that had it.
std::pair<abi::BuildStatus, size_t> linkForAllDevices(Program &Result, std::span<const cl_program> Inputs,
                                                      const std::string &Options) {
  std::map<Modules, std::vector<size_t>> Groups;
  for (size_t Index = 0; Index < Result.devices().size(); ++Index)
    if (Modules Own = linkInputsFor(*Result.devices()[Index], Inputs); !Own.empty())
      Groups[std::move(Own)].push_back(Index);
  require(!Groups.empty(), CL_INVALID_OPERATION, "no input holds a compiled object or a library");
  std::pair<abi::BuildStatus, size_t> Worst{abi::BuildStatus::Success, 0};
  for (const auto &[Own, Targets] : Groups) {
    abi::LinkRequest Request{.Options = Options};
    for (const std::shared_ptr<const build::Module> &Input : Own)
      Request.Inputs.push_back(Input->portable());
    Worst = std::max(Worst, {Result.link(Targets, Request), Targets.front()});
  }
  return Worst;
}

std::vector<std::string> binariesOf(const Program &Subject) {
  std::vector<std::string> Binaries(Subject.devices().size());
  for (size_t Index = 0; Index < Binaries.size(); ++Index)
    if (const auto Binary = Subject.buildOf(Index).Binary)
      Binaries[Index] = build::encodeProgramBinary(Binary->portable());
  return Binaries;
}

void writeBinarySizes(const Program &Subject, InfoWriter Out) {
  if (auto *Sizes = static_cast<size_t *>(Out.reserve(Subject.devices().size() * sizeof(size_t))))
    std::ranges::transform(binariesOf(Subject), Sizes, &std::string::size);
}

void writeBinaries(const Program &Subject, InfoWriter Out) {
  if (auto **Targets = static_cast<char **>(Out.reserve(Subject.devices().size() * sizeof(char *))))
    for (const std::string &Binary : binariesOf(Subject))
      if (char *Target = *Targets++)
        Binary.copy(Target, Binary.size());
}

std::string kernelNames(const Program &Subject) {
  std::string Names;
  for (const auto Linked = Subject.anyExecutable(); const abi::KernelDescription &Each : Linked->description().Kernels)
    Names.append(Names.empty() ? "" : ";").append(Each.Name);
  return Names;
}

void queryProgram(const Program &Subject, cl_program_info Name, InfoWriter Out) {
  const auto TextIf = [&](Program::Origin From) {
    return Subject.origin() == From ? std::string_view(Subject.text()) : "";
  };
  switch (Name) {
  case CL_PROGRAM_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_PROGRAM_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_PROGRAM_NUM_DEVICES: return Out.write<cl_uint>(Subject.devices().size());
  case CL_PROGRAM_DEVICES: return Out.writeArray<cl_device_id>(wrapAll(Subject.devices()));
  case CL_PROGRAM_SOURCE: return Out.writeString(TextIf(Program::Origin::Source));
  case CL_PROGRAM_IL: return Out.writeArray<char>(TextIf(Program::Origin::Intermediate));
  case CL_PROGRAM_BINARY_SIZES: return writeBinarySizes(Subject, Out);
  case CL_PROGRAM_BINARIES: return writeBinaries(Subject, Out);
  case CL_PROGRAM_NUM_KERNELS: return Out.write<size_t>(Subject.anyExecutable()->description().Kernels.size());
  case CL_PROGRAM_KERNEL_NAMES: return Out.writeString(kernelNames(Subject));
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    return Out.write<cl_bool>(Subject.anyExecutable()->description().HasConstructors);
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return Out.write<cl_bool>(Subject.anyExecutable()->description().HasDestructors);
  default: refuseQuery();
  }
}

cl_program_binary_type binaryType(const build::Module *Binary) {
  if (!Binary)
    return CL_PROGRAM_BINARY_TYPE_NONE;
  switch (Binary->portable().Kind) {
  case abi::ModuleKind::Object: return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  case abi::ModuleKind::Library: return CL_PROGRAM_BINARY_TYPE_LIBRARY;
  case abi::ModuleKind::Executable: break;
  }
  return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

void queryBuild(const Program::Build &Built, cl_program_build_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_PROGRAM_BUILD_STATUS: return Out.write<cl_build_status>(Built.Status);
  case CL_PROGRAM_BUILD_OPTIONS: return Out.writeString(Built.Options);
  case CL_PROGRAM_BUILD_LOG: return Out.writeString(Built.Log);
  case CL_PROGRAM_BINARY_TYPE: return Out.write<cl_program_binary_type>(binaryType(Built.Binary.get()));
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return Out.write<size_t>(Built.Binary ? Built.Binary->description().VariableBytes : 0);
  default: refuseQuery();
  }
}

} // namespace
} // namespace weft

using namespace weft;

cl_program clCreateProgramWithSource(cl_context Handle, cl_uint Count, const char **Strings, const size_t *Lengths,
                                     cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    Context &Owner = unwrap<Context>(Handle);
    require(Strings && Count != 0, CL_INVALID_VALUE, "no source is given");
    std::string Source;
    for (cl_uint Index = 0; Index < Count; ++Index) {
      require(Strings[Index] != nullptr, CL_INVALID_VALUE, "one of the strings is null");
      // Many applications count the terminating zero in a length.
      const size_t Length = Lengths && Lengths[Index] != 0 ? Lengths[Index] : std::strlen(Strings[Index]);
      const std::string_view Part(Strings[Index], Length);
      Source += Part.substr(0, Part.find_last_not_of('\0') + 1);
    }
    return publish(makeRef<Program>(Owner, Program::Origin::Source, Owner.devices(), std::move(Source)));
  });
}

cl_program clCreateProgramWithIL(cl_context Handle, const void *Bytes, size_t Length, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    Context &Owner = unwrap<Context>(Handle);
    requireIntermediateLanguage();
    require(Bytes && Length != 0, CL_INVALID_VALUE, "no module is given");
    std::string Module(static_cast<const char *>(Bytes), Length);
    require(abi::SpirVModule::read(Module).has_value(), CL_INVALID_VALUE, "the bytes are not a whole SPIR-V module");
    return publish(makeRef<Program>(Owner, Program::Origin::Intermediate, Owner.devices(), std::move(Module)));
  });
}

cl_program clCreateProgramWithBinary(cl_context Handle, cl_uint Count, const cl_device_id *Devices,
                                     const size_t *Lengths, const unsigned char **Binaries, cl_int *Statuses,
                                     cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    Context &Owner = unwrap<Context>(Handle);
    const auto Made = makeRef<Program>(Owner, Program::Origin::Binary, checkedDevices(Owner, Count, Devices));
    require(Lengths && Binaries, CL_INVALID_VALUE, "lengths or binaries is null");
    std::optional<ApiError> Refusal;
    for (cl_uint Index = 0; Index < Count; ++Index) {
      ApiError Own{CL_SUCCESS};
      if (Lengths[Index] == 0 || !Binaries[Index])
        Own = {CL_INVALID_VALUE, "a binary is null or empty"};
      else if (auto Module = build::decodeProgramBinary(
                   {reinterpret_cast<const char *>(Binaries[Index]), Lengths[Index]}, Own.Reason))
        Made->setBinary(Index, std::move(*Module));
      else
        Own.Code = CL_INVALID_BINARY;
      if (Statuses)
        Statuses[Index] = Own.Code;
      if (Own.Code != CL_SUCCESS && (!Refusal || Own.Code == CL_INVALID_VALUE))
        Refusal = Own;
    }
    if (Refusal)
      refuse(Refusal->Code, Refusal->Reason);
    return publish(Made);
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context Handle, cl_uint Count, const cl_device_id *Devices,
                                             const char *, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&]() -> cl_program {
    checkedDevices(unwrap<Context>(Handle), Count, Devices);
    refuse(CL_INVALID_VALUE, "the device has no built-in kernels");
  });
}

cl_int clRetainProgram(cl_program Handle) { return retainHandle<Program>(Handle); }

cl_int clReleaseProgram(cl_program Handle) { return releaseHandle<Program>(Handle); }

cl_int clSetProgramSpecializationConstant(cl_program Handle, cl_uint Id, size_t Size, const void *Value) {
  return apiCall(Handle, [&] {
    Program &Subject = unwrap<Program>(Handle);
    requireIntermediateLanguage();
    require(Subject.origin() == Program::Origin::Intermediate, CL_INVALID_PROGRAM, "the program is not from SPIR-V");
    const std::vector<abi::SpirVModule::Constant> Constants = abi::SpirVModule::read(Subject.text())->Constants;
    const auto Found = std::ranges::find(Constants, Id, &abi::SpirVModule::Constant::Id);
    require(Found != Constants.end(), CL_INVALID_SPEC_ID, "the module has no specialization constant with that id");
    require(Value && Size == Found->Bytes, CL_INVALID_VALUE, "spec_value is null, or spec_size is not the constant's");
    Subject.specialize(Id, std::string(static_cast<const char *>(Value), Size));
  });
}

cl_int clBuildProgram(cl_program Handle, cl_uint Count, const cl_device_id *Devices, const char *Options,
                      Notification Notify, void *UserData) {
  // The callback may release the program before a failure is reported.
  const Ref<Object> KeptForReport(objectOf(Handle));
  return apiCall(Handle, [&] {
    Program &Subject = unwrap<Program>(Handle);
    const std::vector<size_t> Targets = checkedTargets(Subject, Count, Devices);
    requireCallbackForData(Notify, UserData);
    require(Subject.origin() != Program::Origin::Link, CL_INVALID_OPERATION, "a linked program cannot be built again");
    Conclusion{Notify, UserData, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE}.report(
        Subject, Targets.front(), Subject.build(Targets, Options ? Options : ""));
  });
}

cl_int clCompileProgram(cl_program Handle, cl_uint Count, const cl_device_id *Devices, const char *Options,
                        cl_uint NumHeaders, const cl_program *Headers, const char **HeaderNames, Notification Notify,
                        void *UserData) {
  const Ref<Object> KeptForReport(objectOf(Handle));
  return apiCall(Handle, [&] {
    Program &Subject = unwrap<Program>(Handle);
    const std::vector<size_t> Targets = checkedTargets(Subject, Count, Devices);
    std::vector<abi::NamedSource> Sources = checkedHeaders(Subject, NumHeaders, Headers, HeaderNames);
    requireCallbackForData(Notify, UserData);
    require(Subject.origin() == Program::Origin::Source || Subject.origin() == Program::Origin::Intermediate,
            CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
    Conclusion{Notify, UserData, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE}.report(
        Subject, Targets.front(), Subject.compile(Targets, Options ? Options : "", std::move(Sources)));
  });
}

cl_program clLinkProgram(cl_context Handle, cl_uint Count, const cl_device_id *Devices, const char *Options,
                         cl_uint NumInputs, const cl_program *Inputs, Notification Notify, void *UserData,
                         cl_int *CodeOut) {
  // A link that fails still gives a program, which holds the log.
  cl_program Linked = nullptr;
  const cl_int Code = apiCall(Handle, [&] {
    Context &Owner = unwrap<Context>(Handle);
    requireListAgrees(Devices, Count);
    require(Inputs && NumInputs != 0, CL_INVALID_VALUE, "no input program is given");
    requireCallbackForData(Notify, UserData);
    const auto Made = makeRef<Program>(Owner, Program::Origin::Link,
                                       Devices ? checkedDevices(Owner, Count, Devices) : Owner.devices());
    for (const cl_program Input : std::span(Inputs, NumInputs)) {
      requireSameContext(*Made, unwrap<Program>(Input));
      Made->noteLinkInput(unwrap<Program>(Input));
    }
    const auto [Status, Index] = linkForAllDevices(*Made, {Inputs, NumInputs}, Options ? Options : "");
    if (Status != abi::BuildStatus::InvalidOptions)
      Linked = publish(Made);
    Conclusion{Notify, UserData, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE}.report(*Made, Index, Status);
  });
  if (CodeOut)
    *CodeOut = Code;
  return Linked;
}

cl_int clGetProgramInfo(cl_program Handle, cl_program_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryProgram(unwrap<Program>(Handle), Name, {Room, Value, SizeOut}); });
}

cl_int clGetProgramBuildInfo(cl_program Handle, cl_device_id DeviceHandle, cl_program_build_info Name, size_t Room,
                             void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    const Program &Subject = unwrap<Program>(Handle);
    queryBuild(Subject.buildOf(checkedIndex(Subject, DeviceHandle)), Name, {Room, Value, SizeOut});
  });
}

cl_int clSetProgramReleaseCallback(cl_program Handle, void(CL_CALLBACK *Notify)(cl_program, void *), void *UserData) {
  // Destructors come from these two. OpenCL 3.0 lays down the error for a device that has none.
  if (device::profile().has("cl_ext_cxx_for_opencl") || device::profile().has("cl_khr_il_program"))
    return addDestructorCallback<Program>(Handle, Notify, UserData);
  return apiCall(Handle, [&] {
    unwrap<Program>(Handle);
    refuse(CL_INVALID_OPERATION, "the device runs no destructors");
  });
}
