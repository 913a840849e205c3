// Runs npm's oidc-provider on loopback, with the judge as its one client, until standard input ends. It takes the
// judge's redirect address, and prints its issuer. Any login signs in as LOGIN@example.edu, whatever the password.
const { generateKeyPairSync, randomUUID } = require("node:crypto");
const { createServer } = require("node:http");
const { pathToFileURL } = require("node:url");

async function main(redirect) {
  // Unlike import, require.resolve looks in NODE_PATH.
  const { default: Provider } = await import(pathToFileURL(require.resolve("oidc-provider")));
  const server = createServer();
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "judge", client_secret: "a secret: 100% +", redirect_uris: [redirect] }],
    pkce: { required: () => true },
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: [randomUUID()] },
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    findAccount: (_, login) => ({
      accountId: login,
      claims: () => ({ sub: login, name: `${login} of the campus`, email: `${login}@example.edu`, email_verified: login !== "unverified" }),
    }),
  });
  // Its pages would fetch a font from another host.
  provider.use(async (context, next) => {
    await next();
    if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
  });
  server.on("request", provider.callback());
  console.log(`issuer ${issuer}`);
  process.stdin.on("end", () => process.exit()).resume();
}

main(process.argv[2]);
