// Make codemirror.mjs and what it imports into one small file, with their licences beside it.
// Usage: node bundle.mjs TARGET
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const outfile = process.argv[2];
const entryPoints = [fileURLToPath(new URL("codemirror.mjs", import.meta.url))];
const { metafile } = await build({ entryPoints, outfile, bundle: true, minify: true, format: "esm", metafile: true });

const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licence = (folder) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, "LICENSE"))}`;
writeFileSync(join(dirname(outfile), "LICENSE"), [...new Set(folders)].map(licence).join("\n\n"));
