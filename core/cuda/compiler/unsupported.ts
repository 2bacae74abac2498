/** The libraries and features that Gridfold refuses by name. */

/** Each feature, with the headers and the names by which a program shows that it uses it. */
const UNSUPPORTED: [feature: string, sign: RegExp][] = [
  ['Thrust', /^thrust\b/],
  ['CUB', /^cub\b/],
  ['libcu++', /^cuda\//],
  ['CUTLASS', /^cut(?:lass|e)\//],
  ['cuBLAS beyond its matrix products', /^(?:cublas|CUBLAS)/],
  ['cuFFT', /^cufft/],
  ['cuRAND', /^curand/],
  ['cuSPARSE', /^cusparse/],
  ['cuSOLVER', /^cusolver/],
  ['cuDNN', /^cudnn/],
  ['NCCL', /^nccl/],
  ['NPP', /^npp\w*\.h/],
  ['NVRTC', /^nvrtc/],
  ['NVIDIA’s other libraries', /^(?:cupti|nvperf|nvml|nvjpeg|nvvm|nvtx3(?:$|\/nvtx3)|cutensor|cufile)/],
  ['OpenMP’s threads', /^omp_/],
  ['MPI', /^(?:mpi\.h$|MPI_)/],
  ['sharing memory with other interfaces', /^cuda(?:EGL|VDPAU|D3D|_\w+(?<!_gl)_interop\.h)/],
  ['tensor cores', /^(?:mma\.h|nvcuda|wmma)$/],
  ['floats of 8 bits or fewer', /^cuda_fp[468]\.h$|^__nv_(?:cvt_\w*)?fp[468]|^__NV_E\dM\d/],
  ['the hardware’s approximations for 16-bit floats', /^h2?\w+_approx$/],
  ['OpenGL', /^(?:GL\w*\/|OpenGL\/|cuda_gl_interop|cudaGL|cudaGraphics)/],
  [
    'textures and surfaces',
    /^(?:texture|surface|(?:tex|surf)(?:[123]D|Cubemap)\w*|texture_\w+\.h)$|^cuda\w*(?:Texture|Surface|Array|Channel|Resource(?:Desc|Type)|ReadMode|FilterMode|AddressMode)/,
  ],
  [
    'asynchronous copies in kernels',
    /^(?:cuda_(?:pipeline|awbarrier)\w*|cooperative_groups\/memcpy_async)\.h$|^__pipeline_/,
  ],
  ['CUDA graphs', /^cudaGraph|^cudaStream\w*Captur|^cuda\w+NodeParams/],
  ['tiles of more than 32 threads', /^block_tile_memory$/],
  ['cooperative launches', /^cudaLaunchCooperative/],
  ["CUDA's driver API", /^cu[A-Z]\w+$|^CU(?:device|context|result|module|function|stream)\w*$/],
];

const TORCH_HEADER = /^(?:torch|ATen|c10|THC|pybind11)\//;

/** The header to read for one that a program names. All of PyTorch's are one here. */
export function standInFor(header: string): string {
  return TORCH_HEADER.test(header) ? 'torch/extension.h' : header;
}

/** The refusal for a message of Clang's that tells of something which our PyTorch lacks. */
export function refusalOfTorch(message: string): string | undefined {
  if (message === "use of undeclared identifier 'torch'")
    return 'torch is not declared. Add #include <torch/types.h>, as PyTorch’s load_inline does by itself.';
  const [, member, owner] =
    /^no (?:template|member|type) named '(\w+)' in (?:namespace )?'((?:torch|at|c10|pybind11)\b[\w:]*)'/.exec(
      message,
    ) ?? [];
  const computes =
    /^(?:invalid (?:operands|argument type)|no viable overloaded).*'(?:const )?(?:torch|at)::Tensor'/;
  const missing = member ? `${owner}::${member}` : computes.test(message) && 'arithmetic on tensors';
  return missing
    ? `Gridfold does not support PyTorch beyond what a launcher needs, so not ${missing}.`
    : undefined;
}

/** The feature that a header or an identifier belongs to. */
export function unsupportedFeature(name: string): string | undefined {
  return UNSUPPORTED.find(([, sign]) => sign.test(name))?.[0];
}
