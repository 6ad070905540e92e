// Renders one tool call in a chat. Text from homes and shops is only ever set as text.
/* global connectToHost, sendRequest -- host.js */

const VIEW_TOOL = "get_chat_view";
const MAX_PRODUCT_CARDS = 12;
const FITTED_PLANNERS = ["plan_kitchen", "plan_bathroom", "plan_storage"];

const main = document.querySelector("main");
/** What the person has done in this view, for the model. The host keeps only the last update. */
const actionLog = [];
let homeId;

function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.filter(Boolean));
  return element;
}

function createSvgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Formats a result's `749.90 EUR` as `€749.90`, and leaves any other text as it is. */
function formatPrice(text) {
  const [, amount, currency] = text?.match(/^([\d.]+) ([A-Z]{3})$/) ?? [];
  return currency ? new Intl.NumberFormat("en", { style: "currency", currency, trailingZeroDisplay: "stripIfInteger" }).format(amount) : text;
}

function createImage(src, alt) {
  return Object.assign(new Image(), { src, alt });
}

/** A button that disables the view while `action` runs, so that a double click acts once, and shows its error. */
function createButton(label, action, className = "") {
  const button = createElement("button", className, label);
  button.addEventListener("click", async () => {
    if (main.ariaBusy) return;
    main.ariaBusy = "true";
    main.querySelector(".failure")?.remove();
    await Promise.resolve().then(action).catch(showFailure);
    main.ariaBusy = null;
  });
  return button;
}

async function openLink(url) {
  const response = await sendRequest("ui/open-link", { url }).catch(() => undefined);
  if (!response || response.isError) throw new Error(`This chat cannot open links. Copy ${url}`);
}

function createLinkButton(label, url, className) {
  return /^https?:\/\//.test(url ?? "") && createButton(label, () => openLink(url), className);
}

/** The URL is requested at the click, because `alcove mcp` may first have to start the studio. */
function createStudioButton(label, className) {
  return createButton(label, async () => openLink((await loadView({ opens_studio: true })).url), className);
}

function showFailure(error) {
  const note = createElement("p", "note error failure", error.message);
  note.role = "alert";
  main.append(note);
}

/** The JSON of an MCP result. One with an image has it only as text. */
function parseResult(response) {
  if (response.structuredContent) return response.structuredContent;
  const text = response.content?.find((block) => block.type === "text")?.text ?? "";
  try {
    return JSON.parse(text);
  } catch {
    return { ok: false, detail: text };
  }
}

async function loadView(request) {
  const response = await sendRequest("tools/call", { name: VIEW_TOOL, arguments: { home: homeId, ...request } });
  const { view, detail } = parseResult(response);
  if (!view) throw new Error(detail);
  return view;
}

/** Calls a tool for the person, tells the model, and shows the result. A refusal leaves the view as it is. */
async function runTool(name, input, description) {
  const response = await sendRequest("tools/call", { name, arguments: { ...input, home: homeId } });
  const result = parseResult(response);
  if (!result.ok && !result.proposal) throw new Error(result.detail);
  const outcome = result.proposal ? `It waits for them in the studio as proposal ${result.proposal}` : `Revision ${result.revision}`;
  actionLog.push(`In the chat view the person ${description}. ${outcome}.`);
  sendRequest("ui/update-model-context", { content: [{ type: "text", text: actionLog.join("\n") }] }).catch(() => {});
  await renderCall(name, input, response);
}

function renderPlan(plan) {
  const svg = createSvgElement("svg", { class: "plan", role: "img", "aria-label": `Plan of ${plan.room?.name ?? "the home"}` });
  // The server escapes the text in its SVG.
  svg.innerHTML = plan.svg;
  const addPolygon = (className) => (points) => svg.append(createSvgElement("polygon", { class: `mark ${className}`, points: points.join(" ") }));
  plan.highlights.forEach(addPolygon("changed"));
  plan.conflicts.forEach(({ severity, footprints }) => footprints.forEach(addPolygon(severity)));
  const figure = createElement("figure", "", svg);
  const zoomTo = (isRoom) => {
    svg.setAttribute("viewBox", isRoom ? plan.room.view_box : plan.view_box);
    if (!plan.room) return;
    const hadFocus = figure.contains(document.activeElement);
    const toggle = createButton(isRoom ? "Whole floor" : plan.room.name, () => zoomTo(!isRoom), "zoom");
    figure.replaceChildren(svg, toggle);
    if (hadFocus) toggle.focus();
  };
  zoomTo(Boolean(plan.room));
  return figure;
}

function renderConflicts({ conflicts, other_conflict_count: otherCount, room }, canFix) {
  const rows = conflicts.map(({ id, severity, detail, fix }) => {
    const fixConflict = () => runTool("fix_conflict", { conflict: id }, `fixed conflict ${id}`);
    return createElement("li", `note ${severity}`, createElement("span", "", detail, fix && ` ${fix}`), canFix && fix && createButton("Fix", fixConflict));
  });
  if (otherCount > 0) {
    const text = `${otherCount} ${otherCount === 1 ? "thing needs" : "things need"} a look elsewhere in the home.`;
    rows.push(createElement("li", "note warning", conflicts.length === 0 && room && `No conflicts in ${room.name}. `, text));
  }
  return createElement("ul", "notes", ...(rows.length > 0 ? rows : [createElement("li", "note good", "No conflicts.")]));
}

function renderLayouts({ layouts: { cards, apply }, revision }, reload) {
  const renderCard = ({ title, plan, cost, score, warnings = [], reasons = [] }) => {
    const applyLayout = async () => {
      // The same title may name another layout once the home has changed.
      if ((await loadView({})).revision !== revision) {
        await reload();
        throw new Error("The home has changed, so these are its layouts now. Choose again.");
      }
      await runTool(apply.tool, { ...apply.input, title }, `applied the layout "${title}" with ${apply.tool}`);
    };
    const thumbnail = Object.assign(createElement("div", "picture"), { innerHTML: plan ?? "" });
    const figures = [score != null && `Score ${score}`, formatPrice(cost)].filter(Boolean).join(" · ");
    const notes = warnings.length > 0 ? warnings.map((text) => createElement("p", "warning", text)) : [createElement("p", "muted", reasons[0])];
    return createElement("li", "card", thumbnail, createElement("h2", "", title), createElement("p", "muted", figures), ...notes, createButton("Use this layout", applyLayout, "primary"));
  };
  return createElement("ul", "cards", ...cards.map(renderCard));
}

function renderProducts(products, pictures, { room, fits_wall: wall, like }) {
  const renderCard = ({ id, title, size_cm: size, price, colorway, seller, sold_out: isSoldOut, for_sale: isForSale, spare_cm: spare }) => {
    const input = { product: id, colorway, ...(like ? { replaces: like } : { room, anchor: wall && { wall } }) };
    const previewProduct = () => runTool("preview_in_room", input, `previewed product ${id}`);
    const sizeText = size.every((length) => length == null) ? "Size not stated" : `${size.map((length) => length ?? "?").join(" × ")} cm`;
    const status = isSoldOut ? "Sold out" : isForSale === false ? "Guide price, not for sale" : seller;
    return createElement(
      "li",
      "card",
      pictures[id] && createElement("div", "picture", createImage(pictures[id], "")),
      createElement("h2", "", title),
      createElement("p", "price", formatPrice(price) ?? "No price"),
      createElement("p", "muted", sizeText),
      status && createElement("p", "muted", status),
      spare != null && (spare < 0 ? createElement("p", "warning", `${-spare} cm too wide`) : createElement("p", "good", `${spare} cm to spare`)),
      createButton("Try it", previewProduct),
    );
  };
  return createElement("ul", "cards products", ...products.map(renderCard));
}

function renderCheckout({ links = [], notices = [], elsewhere = [], more }) {
  const renderRow = (text, button) => createElement("li", "note", createElement("span", "", text), button);
  return createElement(
    "ul",
    "notes",
    ...notices.map(({ detail }) => createElement("li", "note warning", detail)),
    ...links.map(({ store, name, url, subtotal }) => renderRow([name ?? store, formatPrice(subtotal)].filter(Boolean).join(" · "), createLinkButton("Check out", url, "primary"))),
    ...elsewhere.map(({ title, url, for_sale: isForSale }) => renderRow(isForSale === false ? `${title} is not for sale.` : title, createLinkButton("Open its page", url))),
    more && createElement("li", "muted", "The cart has more. See it all in the studio."),
    links.length > 0 && createElement("li", "muted", "You pay on the shop's own site."),
  );
}

function renderActions(view, layoutCall, isPhoto, showLevel) {
  const room = view.plan?.room?.id;
  const actions = [];
  if (view.is_proposal_open) {
    actions.push(createStudioButton("Review it in the studio", "primary"));
  } else if (view.is_preview_open) {
    // A home has one preview, which a later message may have replaced.
    const endPreview = (tool, description) => async () => {
      if ((await loadView({ has_preview: true })).headline !== view.headline) throw new Error("This preview has ended or been replaced.");
      await runTool(tool, {}, description);
    };
    actions.push(createButton("Keep it", endPreview("confirm_preview", "kept the previewed product"), "primary"));
    actions.push(createButton("Take it away", endPreview("cancel_preview", "cancelled the preview")));
  } else if (view.plan) {
    if (layoutCall) actions.push(createButton("Other layouts", () => renderLayoutChoices(layoutCall)));
    if (room) actions.push(createButton("Take a photo", () => runTool("render_view", { room }, "took a photo")));
  } else if (isPhoto) {
    actions.push(createButton("Show the plan", () => renderCall("", {}, { structuredContent: { ok: true, home: homeId } })));
  }
  for (const [id, name] of view.plan?.other_levels ?? []) actions.push(createButton(name, () => showLevel(id)));
  return actions.length > 0 && createElement("div", "actions", ...actions);
}

function renderPage(view, headline, ...sections) {
  const heading = createElement("div", "", createElement("h1", "", headline ?? view.name), headline && createElement("p", "muted", view.name));
  main.replaceChildren(createElement("header", "", heading, createStudioButton("Open the studio")), ...sections.filter(Boolean));
}

async function renderLayoutChoices(layoutCall) {
  const view = await loadView({ layouts: layoutCall });
  renderPage(view, "Layouts to choose from", renderLayouts(view, () => renderLayoutChoices(layoutCall)));
}

async function renderCall(tool, input, response, level = input.level) {
  const result = parseResult(response);
  homeId = result.home ?? homeId;
  if (!result.ok && !result.proposal) return main.replaceChildren(createElement("p", "note error", `Refused: ${result.detail}`));

  const layoutCall = ["preview_layouts", "arrange_room", ...FITTED_PLANNERS].includes(tool) && { tool, input };
  if (tool === "preview_layouts" || (layoutCall && String(input.preview) === "true")) return renderLayoutChoices(layoutCall);
  if (tool === "search_catalog") {
    const products = (result.results?.length > 0 ? result.results : (result.nearest ?? [])).slice(0, MAX_PRODUCT_CARDS);
    const view = await loadView({ products: products.map(({ id }) => id) });
    const headline = result.total > 0 ? `${products.length} of ${result.total} found` : products.length > 0 ? "Nothing matches. These come closest" : "Nothing matches";
    return renderPage(view, headline, renderProducts(products, view.pictures, input));
  }
  if (tool === "get_checkout_link") return renderPage(await loadView({}), "Your cart", renderCheckout(result));

  const photo = tool === "render_view" && response.content?.find((block) => block.type === "image");
  const room = [result.room?.id, result.room, input.room].find((id) => typeof id === "string");
  const { receipt, proposal } = result;
  const view = await loadView({ has_plan: !photo, room, level: typeof level === "string" ? level : undefined, receipt, proposal, has_preview: tool === "preview_in_room" });
  const isDraft = view.is_proposal_open || view.is_preview_open;
  // A preview's conflicts are drawn on the plan, and its notes describe them.
  const details = view.details.map((text) => createElement("li", "", text));
  renderPage(
    view,
    view.headline,
    photo ? createElement("figure", "", createImage(`data:${photo.mimeType};base64,${photo.data}`, "A photograph of the room")) : renderPlan(view.plan),
    details.length > 0 && createElement("ul", "details", ...details),
    view.plan && !view.is_preview_open && renderConflicts(view.plan, !isDraft),
    renderActions(view, layoutCall, Boolean(photo), (level) => renderCall(tool, input, response, level)),
  );
}

let toolInput = {};
main.append(createElement("p", "muted", "Working…"));
const hostContext = connectToHost({
  "ui/notifications/tool-input": (params) => (toolInput = params.arguments ?? {}),
  "ui/notifications/tool-cancelled": () => main.replaceChildren(createElement("p", "muted", "Cancelled.")),
  "ui/notifications/tool-result": async (response) => {
    const tool = response._meta?.["alcove/tool"] ?? (await hostContext)?.toolInfo?.tool.name;
    await renderCall(tool, toolInput, response).catch((error) => {
      main.replaceChildren();
      showFailure(error);
    });
  },
});
