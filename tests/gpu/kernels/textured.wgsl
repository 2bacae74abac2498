// Reads one texture through a sampler and writes another, by way of workgroup memory.
// gridfold: --blocks 3x2
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var layers: texture_2d_array<u32>;
@group(1) @binding(0) var mirrored: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(1) var<storage, read_write> size: vec3u;
var<workgroup> tile: array<vec4f, 64>;

fn colourAt(image: texture_2d<f32>, uv: vec2f) -> vec4f { return textureSampleLevel(image, smoothly, uv, 0); }

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) t: u32) {
  tile[t] = colourAt(picture, vec2f(id.xy) / vec2f(textureDimensions(picture)));
  workgroupBarrier();
  textureStore(mirrored, id.xy, tile[t ^ 7]);
  if all(id == vec3(0)) { size = vec3(textureDimensions(mirrored), textureNumLayers(layers)); }
}
