/** CUDA's error codes, with their documented numbers and texts. */

const CODES = {
  cudaSuccess: [0, 'no error'],
  cudaErrorInvalidValue: [1, 'invalid argument'],
  cudaErrorMemoryAllocation: [2, 'out of memory'],
  cudaErrorInitializationError: [3, 'initialization error'],
  cudaErrorCudartUnloading: [4, 'driver shutting down'],
  cudaErrorInvalidConfiguration: [9, 'invalid configuration argument'],
  cudaErrorInvalidPitchValue: [12, 'invalid pitch argument'],
  cudaErrorInvalidSymbol: [13, 'invalid device symbol'],
  cudaErrorInvalidHostPointer: [16, 'invalid host pointer'],
  cudaErrorInvalidDevicePointer: [17, 'invalid device pointer'],
  cudaErrorInvalidMemcpyDirection: [21, 'invalid copy direction for memcpy'],
  cudaErrorInsufficientDriver: [35, 'CUDA driver version is insufficient for CUDA runtime version'],
  cudaErrorDevicesUnavailable: [46, 'CUDA-capable device(s) is/are busy or unavailable'],
  cudaErrorMissingConfiguration: [52, '__global__ function call is not configured'],
  cudaErrorInvalidDeviceFunction: [98, 'invalid device function'],
  cudaErrorNoDevice: [100, 'no CUDA-capable device is detected'],
  cudaErrorInvalidDevice: [101, 'invalid device ordinal'],
  cudaErrorNoKernelImageForDevice: [209, 'no kernel image is available for execution on the device'],
  cudaErrorUnsupportedLimit: [215, 'limit is not supported on this architecture'],
  cudaErrorPeerAccessUnsupported: [217, 'peer access is not supported between these two devices'],
  cudaErrorInvalidResourceHandle: [400, 'invalid resource handle'],
  cudaErrorNotReady: [600, 'device not ready'],
  cudaErrorIllegalAddress: [700, 'an illegal memory access was encountered'],
  cudaErrorLaunchOutOfResources: [701, 'too many resources requested for launch'],
  cudaErrorLaunchTimeout: [702, 'the launch timed out and was terminated'],
  cudaErrorPeerAccessAlreadyEnabled: [704, 'peer access is already enabled'],
  cudaErrorSetOnActiveProcess: [708, 'cannot set while device is active in this process'],
  cudaErrorAssert: [710, 'device-side assert triggered'],
  cudaErrorHostMemoryAlreadyRegistered: [712, 'part or all of the requested memory range is already mapped'],
  cudaErrorHostMemoryNotRegistered: [713, 'pointer does not correspond to a registered memory region'],
  cudaErrorMisalignedAddress: [716, 'misaligned address'],
  cudaErrorLaunchFailure: [719, 'unspecified launch failure'],
  cudaErrorNotPermitted: [800, 'operation not permitted'],
  cudaErrorNotSupported: [801, 'operation not supported'],
  cudaErrorUnknown: [999, 'unknown error'],
} as const;

export type CudaErrorName = keyof typeof CODES;

export function codeOf(name: CudaErrorName): number {
  return CODES[name][0];
}

export function describeCode(code: number): { name: string; text: string } {
  const unknown = 'unrecognized error code';
  const [name = unknown, entry] = Object.entries(CODES).find(([, [each]]) => each === code) ?? [];
  return { name, text: entry?.[1] ?? unknown };
}

/** Thrown by a function of the runtime, which then returns the code. The message is a clause that says why. */
export class CudaError extends Error {
  constructor(
    readonly code: CudaErrorName,
    reason: string,
  ) {
    super(reason);
  }
}

export function errorDeclarations(): string {
  const members = Object.entries(CODES).map(([name, [code]]) => `${name} = ${code}`);
  return `enum cudaError { ${members.join(', ')} };\n`;
}
