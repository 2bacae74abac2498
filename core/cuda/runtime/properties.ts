/** The device as a CUDA program sees it: one table for `cudaDeviceProp`, `cudaDeviceAttr` and their values. */
import type { DeviceReport } from '../../profile/device';
import { HOST_MEMORY_END, WARP_SIZE } from '../abi';

export const MAX_THREADS = 1024;
export const MAX_BLOCK = [1024, 1024, 64];
export const MAX_GRID = [2 ** 31 - 1, 65_535, 65_535];
/** What a kernel may have without asking for more. */
export const MAX_SHARED_BYTES = 48 << 10;

/** The card that is assumed where WebGPU says nothing: compute capability 7.5, for which kernels are compiled. */
export const ASSUMED = {
  multiprocessors: 32,
  threadsPerMultiprocessor: 1024,
  blocksPerMultiprocessor: 16,
  sharedBytesPerMultiprocessor: 64 << 10,
};

/** The heap is one binding, and its offsets must stay below the pointers to shared and local memory. */
export function heapLimit({ limits }: Pick<DeviceReport, 'limits'>): number {
  const { maxStorageBufferBindingSize = 128 << 20, maxBufferSize = 256 << 20 } = limits;
  return Math.floor(Math.min(maxStorageBufferBindingSize, maxBufferSize, HOST_MEMORY_END) / 256) * 256;
}

function sharedBytes({ limits }: DeviceReport): number {
  return Math.min(limits.maxComputeWorkgroupStorageSize ?? 16 << 10, MAX_SHARED_BYTES);
}

export interface DeviceProperty {
  field: string;
  /** For each of its numbers, the name in `cudaDeviceAttr` less its prefix. */
  attributes: string[];
  value: number[] | ((device: DeviceReport) => number);
  assumed: boolean;
}

type Value = number | DeviceProperty['value'];

/** By default the attribute is named as the field is. */
function known(
  field: string,
  value: Value,
  attribute = field[0]!.toUpperCase() + field.slice(1),
): DeviceProperty {
  const attributes = Array.isArray(value) ? value.map((_, axis) => attribute + 'XYZ'[axis]) : [attribute];
  return { field, attributes, value: typeof value === 'number' ? [value] : value, assumed: false };
}

function assumed(field: string, value: Value, attribute?: string): DeviceProperty {
  return { ...known(field, value, attribute), assumed: true };
}

const SIZES = /^(?:total|sharedMem|reservedShared|memPitch|\w+Alignment)/;

const ABSENT = `concurrentKernels asyncEngineCount cooperativeLaunch cooperativeMultiDeviceLaunch computeMode
  pageableMemoryAccess concurrentManagedAccess streamPrioritiesSupported computePreemptionSupported isMultiGpuBoard
  accessPolicyMaxWindowSize persistingL2CacheMaxSize hostNativeAtomicSupported directManagedMemAccessFromHost
  multiGpuBoardGroupID memoryPoolsSupported tccDriver maxTexture1D maxTexture1DLinear maxSurface1D`;

/** In their order in `cudaDeviceProp`, after `name`. */
export const DEVICE_PROPERTIES: DeviceProperty[] = [
  known('warpSize', WARP_SIZE),
  known('maxThreadsPerBlock', MAX_THREADS),
  known('maxThreadsDim', MAX_BLOCK, 'MaxBlockDim'),
  known('maxGridSize', MAX_GRID, 'MaxGridDim'),
  known('sharedMemPerBlock', sharedBytes, 'MaxSharedMemoryPerBlock'),
  known('sharedMemPerBlockOptin', sharedBytes, 'MaxSharedMemoryPerBlockOptin'),
  known('totalConstMem', 64 << 10, 'TotalConstantMemory'),
  known('memPitch', 2 ** 31 - 1, 'MaxPitch'),
  known('textureAlignment', 512),
  known('texturePitchAlignment', 32),
  known('surfaceAlignment', 512),
  ...['canMapHostMemory', 'unifiedAddressing', 'managedMemory'].map((field) => known(field, 1)),
  ...ABSENT.split(/\s+/).map((field) => known(field, 0)),
  ...['maxTexture2D', 'maxTexture1DLayered', 'maxSurface2D'].map((field) => known(field, [0, 0])),
  ...['maxTexture3D', 'maxTexture2DLayered', 'maxSurface3D'].map((field) => known(field, [0, 0, 0])),
  assumed('major', 7, 'ComputeCapabilityMajor'),
  assumed('minor', 5, 'ComputeCapabilityMinor'),
  assumed('totalGlobalMem', heapLimit),
  assumed('multiProcessorCount', ASSUMED.multiprocessors),
  assumed('maxThreadsPerMultiProcessor', ASSUMED.threadsPerMultiprocessor),
  assumed('maxBlocksPerMultiProcessor', ASSUMED.blocksPerMultiprocessor, 'MaxBlocksPerMultiprocessor'),
  assumed(
    'sharedMemPerMultiprocessor',
    ASSUMED.sharedBytesPerMultiprocessor,
    'MaxSharedMemoryPerMultiprocessor',
  ),
  assumed('reservedSharedMemPerBlock', 0, 'ReservedSharedMemoryPerBlock'),
  assumed('regsPerBlock', 65_536, 'MaxRegistersPerBlock'),
  assumed('regsPerMultiprocessor', 65_536, 'MaxRegistersPerMultiprocessor'),
  assumed('clockRate', 1_000_000),
  assumed('memoryClockRate', 5_000_000),
  assumed('memoryBusWidth', 256, 'GlobalMemoryBusWidth'),
  assumed('l2CacheSize', 4 << 20),
  assumed('globalL1CacheSupported', 1),
  assumed('localL1CacheSupported', 1),
  assumed('singleToDoublePrecisionPerfRatio', 32),
  // Programs that find no overlap often end at once, though they would run correctly.
  assumed('deviceOverlap', 1, 'GpuOverlap'),
  assumed('kernelExecTimeoutEnabled', 0, 'KernelExecTimeout'),
  assumed('integrated', 0),
  assumed('ECCEnabled', 0, 'EccEnabled'),
  assumed('pciBusID', 0, 'PciBusId'),
  assumed('pciDeviceID', 0, 'PciDeviceId'),
  assumed('pciDomainID', 0, 'PciDomainId'),
];

export const NAME_BYTES = 256;

export function valuesOf({ value }: DeviceProperty, device: DeviceReport): number[] {
  return typeof value === 'function' ? [value(device)] : value;
}

/** A `size_t` as it lies in the host's memory. */
export function sizeWords(size: number): number[] {
  return [size % 2 ** 32, Math.floor(size / 2 ** 32)];
}

/** The fields of `cudaDeviceProp` that follow its name, as they lie in the host's memory. */
export function propertyWords(device: DeviceReport): number[] {
  const words: number[] = [];
  for (const property of DEVICE_PROPERTIES) {
    const values = valuesOf(property, device);
    if (!SIZES.test(property.field)) words.push(...values);
    else words.push(...(words.length % 2 ? [0] : []), ...sizeWords(values[0]!));
  }
  return words;
}

/** The documented numbers of the usual attributes: each list counts on from its key. */
const NUMBERED = {
  1: `MaxThreadsPerBlock MaxBlockDimX MaxBlockDimY MaxBlockDimZ MaxGridDimX MaxGridDimY MaxGridDimZ
    MaxSharedMemoryPerBlock TotalConstantMemory WarpSize MaxPitch MaxRegistersPerBlock ClockRate TextureAlignment
    GpuOverlap MultiProcessorCount KernelExecTimeout Integrated CanMapHostMemory ComputeMode`,
  30: `SurfaceAlignment ConcurrentKernels EccEnabled PciBusId PciDeviceId TccDriver MemoryClockRate
    GlobalMemoryBusWidth L2CacheSize MaxThreadsPerMultiProcessor AsyncEngineCount UnifiedAddressing`,
  75: 'ComputeCapabilityMajor ComputeCapabilityMinor',
};

/** Each attribute, in the order of the fields' numbers. The others are numbered from 1,000. */
export const ATTRIBUTES = DEVICE_PROPERTIES.flatMap(({ attributes }) => attributes).map((name, index) => {
  const lists = Object.entries(NUMBERED).map(([first, names]) => [
    Number(first),
    names.split(/\s+/).indexOf(name),
  ]);
  const [first = 1000, place = index] = lists.find(([, found]) => found !== -1) ?? [];
  return { name, number: first + place };
});

export function propertyDeclarations(): string {
  const fields = DEVICE_PROPERTIES.map(
    ({ field, attributes: { length } }) =>
      `${SIZES.test(field) ? 'size_t' : 'int'} ${field}${length > 1 ? `[${length}]` : ''};`,
  );
  const attributes = ATTRIBUTES.map(({ name, number }) => `cudaDevAttr${name} = ${number}`);
  return (
    `struct cudaDeviceProp { char name[${NAME_BYTES}]; ${fields.join(' ')} };\n` +
    `enum cudaDeviceAttr { ${attributes.join(', ')} };\n`
  );
}
