/** The libraries and features that Gridfold refuses by name. */

/** Each feature, with the headers and the names by which a program shows that it uses it. */
const UNSUPPORTED: [feature: string, sign: RegExp][] = [
  ['Thrust', /^thrust\b/],
  ['CUB', /^cub\b/],
  ['libcu++', /^cuda\//],
  ['CUTLASS', /^cut(?:lass|e)\//],
  ['PyTorch', /^(?:torch|ATen|c10)\b/],
  ['cuBLAS', /^(?:cublas|CUBLAS_)/],
  ['cuFFT', /^cufft/],
  ['cuRAND', /^curand/],
  ['cuSPARSE', /^cusparse/],
  ['cuSOLVER', /^cusolver/],
  ['cuDNN', /^cudnn/],
  ['NCCL', /^nccl/],
  ['NPP', /^npp\w*\.h/],
  ['NVRTC', /^nvrtc/],
  ['tensor cores', /^(?:mma\.h|nvcuda|wmma)$/],
  [
    '16-bit and 8-bit floats',
    /^(?:cuda_(?:fp16|bf16|fp8)\.h|(?:__)?half2?|__nv_bfloat162?)$|^__\w*(?:2half|half2|bfloat16)/,
  ],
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
  ['cooperative launches', /^cudaLaunchCooperative/],
  ["CUDA's driver API", /^cu[A-Z]\w+$|^CU(?:device|context|result|module|function|stream)\w*$/],
];

/** The feature that a header or an identifier belongs to. */
export function unsupportedFeature(name: string): string | undefined {
  return UNSUPPORTED.find(([, sign]) => sign.test(name))?.[0];
}
