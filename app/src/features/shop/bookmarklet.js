(async () => {
  const page = document.documentElement.cloneNode(true);
  page.querySelectorAll("style,svg,iframe,textarea,input[type=hidden],input[type=password]").forEach((element) => element.remove());
  const stream = new Blob(["<!doctype html>", page.outerHTML]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  open(`STUDIO_URL${encodeURIComponent(location.href)},${base64}`, "_blank", "noopener");
})();
