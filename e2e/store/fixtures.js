// The mock store's products, photo and model.
import { crc32, deflateSync } from "node:zlib";

/**
 * @typedef {{id: number, options: Record<string, string>, price: string, stock: number, increment?: number, isRegionLocked?: boolean}} Variant
 * @typedef {{handle: string, title: string, html: string, variants: Variant[], metafields?: Record<string, string>, model?: string, photo?: string}} Product
 */

/** @returns {Product[]} */
export function createProducts() {
  let id = 1000;
  /** @type {(price: string, name?: string, values?: string[]) => Variant[]} */
  const createVariants = (price, name = "Title", values = ["Default Title"]) =>
    values.map((value) => ({ id: ++id, options: { [name]: value }, price, stock: 10 }));
  /** @type {(value: number) => string} */
  const toDimensionJson = (value) => JSON.stringify({ value, unit: "CENTIMETERS" });
  const sizes = Array.from({ length: 45 }, (_, step) => `${100 + step * 5} x 200 cm`);
  return [
    { handle: "harbour-sofa", title: "Harbour sofa", html: "<p>Dimensions: W198 x D90 x H82 cm</p><p>Package: 200 x 70 x 50 cm</p>", variants: createVariants("749.9", "Colour", ["Green", "Dark grey"]), photo: "/photo.png" },
    { handle: "grand-sofa", title: "Grand sofa", html: "<p>W 520 x D 100 x H 80 cm</p>", variants: createVariants("790.00") },
    { handle: "quay-sofa", title: "Quay sofa", html: "<p>W 210 x D 95 x H 80 cm</p>", variants: createVariants("1290.00") },
    { handle: "mystery-sofa", title: "Mystery sofa", html: "<p>Seats three.</p>", variants: createVariants("499.00") },
    { handle: "pier-chair", title: "Jetty dining chair, set of 2", html: "<p>Maße (BxHxT): 46 x 80 x 52 cm</p>", variants: createVariants("159.00") },
    { handle: "beacon-sideboard", title: "Beacon sideboard", html: "<p>Solid oak.</p>", variants: createVariants("420.00"), metafields: { width: toDimensionJson(150), depth: toDimensionJson(42), height: toDimensionJson(78) } },
    { handle: "cube-pouf", title: "Cube pouf", html: "<p>50 x 50 x 40 cm</p>", variants: createVariants("60.00"), model: "/pouf.glb" },
    { handle: "torn-pouf", title: "Torn pouf", html: "<p>50 x 50 x 40 cm</p>", variants: createVariants("60.00"), model: "/torn.glb" },
    { handle: "tide-rug", title: "Tide rug", html: "", variants: createVariants("99.00", "Size", sizes) },
    { handle: "loud-lamp", title: "<img src=x onerror=reportError(1)> floor lamp", html: "<script>console.error(2)</script><p>&lt;b&gt;Ø30 x H150 cm</p>", variants: createVariants("80.00") },
    ...Array.from({ length: 60 }, (_, index) => ({ handle: `candle-${index}`, title: `Candle ${index}`, html: "", variants: createVariants("4.50") })),
  ];
}

/** A picture of one pixel, which is green by default. */
export function createPng(rgb = [70, 107, 77]) {
  /** @type {(name: string, data: Buffer) => Buffer} */
  const encodeChunk = (name, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0]);
  const chunks = [encodeChunk("IHDR", header), encodeChunk("IDAT", deflateSync(Buffer.from([0, ...rgb]))), encodeChunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

/** A GLB of a red pyramid, ten times too large. */
export function createGlb() {
  const corners = new Float32Array([-2, 0, -2, 2, 0, -2, 2, 0, 2, -2, 0, 2, 0, 4, 0]);
  const faces = new Uint16Array([1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4]);
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.6, 0.05, 0.05, 1], metallicFactor: 0 } }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 5, type: "VEC3", min: [-2, 0, -2], max: [2, 4, 2] },
      { bufferView: 1, componentType: 5123, count: 12, type: "SCALAR" },
    ],
    bufferViews: [{ buffer: 0, byteLength: 60 }, { buffer: 0, byteOffset: 60, byteLength: 24 }],
    buffers: [{ byteLength: 84 }],
  });
  return encodeGlb(text, Buffer.concat([Buffer.from(corners.buffer), Buffer.from(faces.buffer)]));
}

/**
 * A GLB of a 50 cm cube whose only color is its texture's.
 * @param {number[]} rgb
 */
export function createTexturedGlb(rgb) {
  const corners = new Float32Array([0, 1, 2, 3, 4, 5, 6, 7].flatMap((index) => [index & 1, (index >> 1) & 1, index >> 2].map((bit) => bit / 2)));
  const uvs = new Float32Array([0, 1, 2, 3, 4, 5, 6, 7].flatMap((index) => [(index & 1) ^ (index >> 2), (index >> 1) & 1]));
  const quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
  const faces = new Uint16Array(quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]));
  const views = [Buffer.from(corners.buffer), Buffer.from(uvs.buffer), Buffer.from(faces.buffer), createPng(rgb)];
  const byteLength = Buffer.concat(views).length;
  const binary = Buffer.concat(views, Math.ceil(byteLength / 4) * 4);
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ bufferView: 3, mimeType: "image/png" }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 8, type: "VEC3", min: [0, 0, 0], max: [0.5, 0.5, 0.5] },
      { bufferView: 1, componentType: 5126, count: 8, type: "VEC2" },
      { bufferView: 2, componentType: 5123, count: 36, type: "SCALAR" },
    ],
    bufferViews: views.map((view, index) => ({ buffer: 0, byteOffset: Buffer.concat(views.slice(0, index)).length, byteLength: view.length })),
    buffers: [{ byteLength }],
  });
  return encodeGlb(text, binary);
}

/**
 * @param {string} text The JSON chunk.
 * @param {Buffer} binary A multiple of four bytes.
 */
function encodeGlb(text, binary) {
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  /** @type {(...values: number[]) => Buffer} */
  const encodeUint32 = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const head = encodeUint32(0x46546c67, 2, 28 + json.length + binary.length, json.length, 0x4e4f534a);
  return Buffer.concat([head, json, encodeUint32(binary.length, 0x004e4942), binary]);
}

/**
 * A product's page with JSON-LD, its size in the visible text, and another product's size and price nearby.
 * @param {string} origin
 */
export function createProductPage(origin) {
  const offers = { "@type": "Offer", price: "349.00", priceCurrency: "EUR" };
  const product = { "@context": "https://schema.org", "@type": "Product", name: "Alder armchair", image: `${origin}/photo.png`, offers };
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Alder armchair | Alder &amp; Co</title>
    <script type="application/ld+json">${JSON.stringify(product)}</script>
    <main><h1>Alder armchair</h1><p>€349.00</p><h2>Dimensions</h2>
    <dl><dt>Width</dt><dd>78 cm</dd><dt>Depth</dt><dd>82 cm</dd><dt>Height</dt><dd>85 cm</dd><dt>Seat height</dt><dd>44 cm</dd></dl>
    <h2>You may also like</h2><a href="/sofa">Alder sofa, W210 x D90 x H85 cm, €999.00</a></main></html>`;
}
