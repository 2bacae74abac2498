// Tiles of structs and vectors, in a file that also draws: its vertex and fragment stages use a texture.
// gridfold: --n 32 --blocks n/16 --buffer before=n:iota --buffer after=n --set sim.dt=0.5
// gridfold: --set sim.turn[0].x=1 --set sim.turn[1].y=1 --set sim.turn[2].z=1
diagnostic(off, derivative_uniformity);

struct Particle { position: vec3f, mass: f32, velocity: vec3f }
struct Simulation { turn: mat3x3f, dt: f32 }

@group(0) @binding(0) var<uniform> sim: Simulation;
@group(0) @binding(1) var<storage> before: array<Particle>;
@group(0) @binding(2) var<storage, read_write> after: array<Particle>;
@group(1) @binding(0) var sprite: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;
var<workgroup> others: array<Particle, 16>;
var<private> pull: vec3f;

fn attract(body: ptr<function, Particle>, other: Particle) { pull += other.position - (*body).position; }

@compute @workgroup_size(16)
fn step(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) t: u32, @builtin(num_workgroups) tiles: vec3u) {
  var body = before[id.x];
  for (var tile = 0u; tile < tiles.x; tile += 1u) {
    others[t] = before[tile * 16u + t];
    storageBarrier(); workgroupBarrier();
    for (var j = 15; j >= 0; j--) { attract(&body, others[j]); }
    storageBarrier(); workgroupBarrier();
  }
  after[id.x] = body;
  after[id.x].velocity = sim.turn * pull.xyz * sim.dt;
  after[id.x].mass *= -1.;
}

struct Corner { @builtin(position) @invariant clip: vec4f, @location(0) @interpolate(perspective, center) uv: vec2f }
@vertex fn corner(@builtin(instance_index) i: u32) -> Corner { return Corner(vec4(before[i].position, 1), vec2f()); }
@fragment fn shade(in: Corner) -> @location(0) vec4f {
  if in.uv.x > .5e0f { discard; }
  return textureSample(sprite, smoothly, in.uv);
}
