// Shopify's published schema, and the limits that Shopify documents outside it.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { TypeInfo, buildClientSchema, getArgumentValues, visit, visitWithTypeInfo } from "graphql";

/** @type {Map<string, import("graphql").GraphQLSchema>} */
const schemas = new Map();
export const VERSIONS = ["2026-07", "2026-10"];

/** @param {string} version */
export function loadSchema(version) {
  const file = new URL(`schema/storefront-graphql_${version}.json.gz`, import.meta.url);
  const schema = schemas.get(version) ?? buildClientSchema(JSON.parse(gunzipSync(readFileSync(file)).toString()).data);
  schemas.set(version, schema);
  return schema;
}

/**
 * Whether a document asks for a field that needs a token, and the size of each page that it asks for.
 * @param {import("graphql").GraphQLSchema} schema
 * @param {import("graphql").DocumentNode} document
 * @param {Record<string, unknown>} variables
 */
export function analyzeQuery(schema, document, variables) {
  const types = new TypeInfo(schema);
  /** @type {{needsToken: boolean, pages: Record<string, number>}} */
  const analysis = { needsToken: false, pages: {} };
  /** @param {import("graphql").FieldNode} node */
  const Field = (node) => {
    const field = types.getFieldDef();
    analysis.needsToken ||= ["metafield", "metafields", "tags", "quantityAvailable", "totalInventory"].includes(node.name.value);
    if (field && node.arguments?.some((argument) => argument.name.value === "first")) {
      analysis.pages[node.name.value] = Number(getArgumentValues(field, node, variables).first);
    }
  };
  visit(document, visitWithTypeInfo(types, { Field }));
  return analysis;
}
