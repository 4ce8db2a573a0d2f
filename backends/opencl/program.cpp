#include "program.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <ferry/backend/kernel_code.hpp>

#include "base/errors.hpp"
#include "base/immortal.hpp"
#include "device.hpp"
#include "extensions.hpp"
#include "image.hpp"
#include "runtime/cache/program_cache.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

std::string optionsFor(const Context& context, cl_device_id id, bool gpu) {
  const bool roundsCorrectly =
      (queryDevice<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return fmt::format("-cl-std=CL1.2 -w -DFERRY_ON_GPU={:d} -DFERRY_EMULATED_FORMATS={:d}{}", gpu,
                     emulatesFormats(context), roundsCorrectly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

Status buildFor(cl_device_id id, cl_program program, const std::string& options) {
  Status built = FERRY_CL(clBuildProgram, program, 1, &id, options.c_str(), nullptr, nullptr);
  if (built.ok()) {
    return built;
  }
  return detail::failure(built.getType(), "{}; the compiler says:\n{}", built.getErrorMessage(),
                         queryText(clGetProgramBuildInfo, program, id, cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
}

PotentialValue<std::string> binaryFor(cl_device_id id, cl_program program) {
  // An adopted context may have more devices, and the driver lists a binary for each.
  const std::size_t count = query<cl_uint>(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_NUM_DEVICES});
  std::vector<cl_device_id> ids(count);
  std::vector<std::size_t> sizes(count);
  const auto fetch = [&](cl_program_info name, auto& list) {
    return FERRY_CL(clGetProgramInfo, program, name, std::span(list).size_bytes(), static_cast<void*>(list.data()),
                    nullptr);
  };
  FERRY_TRY(fetch(CL_PROGRAM_DEVICES, ids));
  FERRY_TRY(fetch(CL_PROGRAM_BINARY_SIZES, sizes));
  std::vector<std::string> binaries(count);
  std::vector<char*> places(count);
  for (std::size_t index = 0; index < count; ++index) {
    binaries[index].resize(sizes[index]);
    places[index] = binaries[index].data();
  }
  FERRY_TRY(fetch(CL_PROGRAM_BINARIES, places));
  const auto ours = static_cast<std::size_t>(std::ranges::find(ids, id) - ids.begin());
  if (ours == count || binaries[ours].empty()) {
    return detail::failure(ErrType::UnsupportedAction, "the driver gives no binary");
  }
  return binaries[ours];
}

/// By their text, so that a plugin that is loaded again finds those that it built before.
Programs& programsOf(const detail::Kernel& kernel) {
  struct Known {
    std::mutex mutex;
    std::unordered_map<std::string, Programs> byText;
  };
  auto& known = detail::immortal<Known>();
  const std::lock_guard lock(known.mutex);
  return known.byText[programText(kernel, {})];
}

}  // namespace

PotentialValue<Program*> Program::of(const detail::Kernel& kernel, int device, ProgramForm form) {
  Programs* programs = kernel.code->programs;
  if (programs == nullptr) {
    kernel.code->programs = programs = &programsOf(kernel);
  }
  Program& program =
      programs->byDevice[static_cast<std::size_t>(device)][form.buffers > kFewListedBuffers][form.runsAlone];
  std::call_once(program.built_, [&] { program.outcome_ = program.build(kernel, device, form); });
  FERRY_TRY(program.outcome_);
  return &program;
}

Status Program::build(const detail::Kernel& kernel, int device, ProgramForm form) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  cl_device_id id = idOf(device);
  const Extensions& traits = extensionsOf(device);
  form.hasImages = detail::deviceInfo(device).limits.maxSurfaceWidth > 0;
  // Rusticl refuses a struct that ends in padding.
  form.packsValues = traits.isRusticl || argumentBytesOf(kernel, form.buffers) > traits.maxArgumentBytes;
  form_ = form;
  const std::string text = programText(kernel, form);
  // Rusticl crashes on helpers that are not forced inline, as they are for a GPU.
  std::string options = optionsFor(*context, id, detail::deviceInfo(device).capabilities.gpu || traits.isRusticl);
  const int registers = detail::registerLimitOf(kernel.parameters);
  if (registers > 0 && traits.takesNvidiaOptions) {
    options += fmt::format(" -cl-nv-maxrregcount={}", registers);
  }
  // PoCL's optimiser copies barriers into branches, and then crashes or loses items. Of the kernels that take chunks,
  // it does so only in the large ones, which have a limit.
  if (traits.isPocl && (kernel.runsInPhases || (registers > 0 && kernel.takesGroupChunks()))) {
    options += " -cl-opt-disable";
  }
  entry_ = entryName(kernel);

  const auto finish = [&](PotentialValue<Owned<cl_program>> created) {
    FERRY_TRY(created);
    program_ = created.releaseValue();
    FERRY_TRY(buildFor(id, program_.get(), options));
    FERRY_TRY_ASSIGN(Owned<cl_kernel> first, borrow());
    maxGroupItems_ = query<std::size_t>(clGetKernelWorkGroupInfo, first.get(), id,
                                        cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
    const auto groupBytes =
        query<cl_ulong>(clGetKernelWorkGroupInfo, first.get(), id, cl_kernel_work_group_info{CL_KERNEL_LOCAL_MEM_SIZE});
    if (const auto most = queryDevice<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE); groupBytes > most) {
      return detail::failure(ErrType::UnsupportedAction, "it needs {} bytes of group memory, and the device has {}",
                             groupBytes, most);
    }
    if (traits.endsAtExit) {
      expectDriverToEndAtExit();
    }
    giveBack(std::move(first));
    return Status::OK();
  };
  const auto load = [&](std::string_view binary) {
    const std::size_t bytes = binary.size();
    const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
    return finish(FERRY_CL_CREATE(clCreateProgramWithBinary, context->native.get(), 1U, &id, &bytes, &start, nullptr));
  };
  const auto compile = [&] {
    const char* start = text.c_str();
    return finish(FERRY_CL_CREATE(clCreateProgramWithSource, context->native.get(), 1U, &start, nullptr));
  };
  const DeviceInfo& info = detail::deviceInfo(device);
  return detail::obtainProgram(fmt::format("{}\n{}\n{}\n{}", info.name, info.driverVersion, options, text),
                               {load, compile, [&] { return binaryFor(id, program_.get()); }});
}

PotentialValue<Owned<cl_kernel>> Program::borrow() {
  if (const std::lock_guard lock(mutex_); !spare_.empty()) {
    Owned<cl_kernel> kernel = std::move(spare_.back());
    spare_.pop_back();
    return kernel;
  }
  return FERRY_CL_CREATE(clCreateKernel, program_.get(), entry_.c_str());
}

void Program::giveBack(Owned<cl_kernel> kernel) {
  const std::lock_guard lock(mutex_);
  spare_.push_back(std::move(kernel));
}

}  // namespace ferry::inline FERRY_ABI::backend
