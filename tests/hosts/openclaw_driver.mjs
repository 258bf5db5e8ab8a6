// Calls OpenClaw's own loader, file tools and dreaming. One JSON request a line on stdin, one answer a line on stdout.
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const dist = process.argv[2];

// The bundles have hashed names, and export their functions under single letters.
async function own(bundle, name) {
  for (const file of readdirSync(dist).filter((one) => one.startsWith(`${bundle}-`) && one.endsWith(".mjs"))) {
    const exported = readFileSync(`${dist}/${file}`, "utf8").match(new RegExp(`^export \\{.*\\b${name} as (\\w+)`, "m"));
    if (exported) return (await import(`${dist}/${file}`))[exported[1]];
  }
  throw new Error(`OpenClaw has no ${name}`);
}

const bootstrap = await own("bootstrap-files", "resolveBootstrapContextForRun");
const createTools = await own("agent-tools", "createOpenClawCodingTools");
const classify = await own("memory-path-provenance", "resolveMemoryPathClassification");
const promote = await own("short-term-promotion", "applyShortTermPromotions");

const actions = {
  async loaded({ workspaceDir, config }) {
    const { contextFiles } = await bootstrap({ workspaceDir, config, agentId: "main" });
    return Object.fromEntries(contextFiles.map((file) => [file.path.slice(workspaceDir.length + 1), file.content]));
  },
  async tool({ workspaceDir, config, name, args, owner }) {
    const toolConstructionPlan = { includeBaseCodingTools: true, includeShellTools: true };
    const tools = createTools({ workspaceDir, config, senderIsOwner: owner, toolConstructionPlan });
    return tools.find((tool) => tool.name === name).execute("call", args);
  },
  async origin({ workspaceDir, path }) {
    return (await classify({ source: "memory", workspaceDir, absolutePath: `${workspaceDir}/${path}` })).originClass;
  },
  async dream({ workspaceDir, path, snippet }) {
    const candidate = {
      key: `memory:${path}:1:1`, source: "memory", path, startLine: 1, endLine: 1, snippet, score: 0.9, avgScore: 0.9,
      maxScore: 0.9, signalCount: 9, recallCount: 9, uniqueQueries: 9, ageDays: 0, recallDays: [], conceptTags: [],
    };
    return (await promote({ workspaceDir, candidates: [candidate] })).applied;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const answer = await actions[request.action](request).then((result) => ({ result }), (error) => ({ error: error.stack }));
  console.log(`answer ${JSON.stringify(answer)}`);
}
process.exit();
