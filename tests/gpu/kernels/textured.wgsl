// Reads one texture through a sampler and writes another, by way of workgroup memory.
// gridfold: --blocks 3x2
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var layers: texture_2d_array<u32>;
@group(1) @binding(0) var mirrored: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(1) var<storage, read_write> size: vec4u;
@group(2) @binding(0) var totals: texture_storage_2d<r32float, read_write>;
@group(2) @binding(1) var sky: Sky;
@group(2) @binding(2) var shadows: texture_depth_2d;
@group(2) @binding(3) var nearer: sampler_comparison;
alias Sky = texture_cube<f32>;
var<workgroup> tile: array<vec4f, 64>;

fn colourAt(image: texture_2d<f32>, uv: vec2f) -> vec4f { return textureSampleLevel(image, smoothly, uv, 0); }

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) t: u32) {
  tile[t] = colourAt(picture, vec2f(id.xy) / vec2f(textureDimensions(picture)));
  workgroupBarrier();
  textureStore(mirrored, id.xy, tile[t ^ 7]);
  textureStore(totals, id.xy, textureLoad(totals, id.xy) + textureSampleCompareLevel(shadows, nearer, vec2f(), 0));
  let widths = textureDimensions(totals).x + textureDimensions(sky).x;
  if all(id == vec3(0)) { size = vec4(textureDimensions(mirrored), textureNumLayers(layers), widths); }
}
