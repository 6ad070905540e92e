// Divides a floor or a wall into boards or tiles at true scale. The constants come from `materials::tiling`.

struct Tile {
  // Position within the tile (grain along x), the tile size, and the tile coordinates.
  vec2 local, size, id;
};

Tile getBoard(vec2 at) {
  vec2 size = vec2(BOARD_LENGTH_M, BOARD_WIDTH_M);
  at.x += fract(floor(at.y / size.y) * 0.618) * size.x;
  return Tile(mod(at, size), size, floor(at / size));
}

Tile getHerringboneBoard(vec2 at) {
  at = vec2(at.x + at.y, at.y - at.x) * (0.70711 / HERRINGBONE_WIDTH_M);
  vec2 cell = floor(at), inside = at - cell;
  float column = mod(cell.x - cell.y + 0.5, 2.0 * HERRINGBONE_ASPECT) - 0.5, back = 2.0 * HERRINGBONE_ASPECT - 1.0 - column;
  bool isHorizontal = column < HERRINGBONE_ASPECT - 0.5;
  vec2 local = isHorizontal ? vec2(column + inside.x, inside.y) : vec2(back + inside.y, inside.x);
  return Tile(local * HERRINGBONE_WIDTH_M, vec2(HERRINGBONE_ASPECT, 1.0) * HERRINGBONE_WIDTH_M, floor(cell + 0.5 - (isHorizontal ? vec2(column, 0.0) : vec2(0.0, back))));
}

Tile getTile(vec2 at, bool upright) {
  vec2 size = vec2(upright ? WALL_TILE_SIZE_M : FLOOR_TILE_SIZE_M);
  return Tile(mod(at, size), size, floor(at / size));
}

// Offsets `at` randomly per tile, and returns the tile's tone including its joints.
vec3 applyTiling(inout vec2 at, float tiling, float pixel, bool upright) {
  Tile tile;
  if (tiling < 1.5) tile = getBoard(at);
  else if (tiling < 2.5) tile = getHerringboneBoard(at);
  else tile = getTile(at, upright);
  vec3 random = hash(tile.id + 17.0);
  at = tile.local + random.xy * 7.0;
  vec2 edge = min(tile.local, tile.size - tile.local);
  bool tiled = tiling > 2.5;
  float joint = tiled ? TILE_JOINT_M : BOARD_JOINT_M, blur = max(joint, pixel);
  float inJoint = saturate(1.0 - min(edge.x, edge.y) / (blur * 1.2)) * min(1.0, 1.6 * joint / blur);
  vec3 tone = 1.0 + (random.z - 0.5) * (tiled ? vec3(TILE_TONE_RANGE) : BOARD_TONE_RANGE * vec3(0.8, 1.0, 1.24));
  return mix(tone, (tiled ? TILE_JOINT_TONE : BOARD_JOINT_TONE) * vec3(1.05, 1.0, 0.95), inJoint);
}
