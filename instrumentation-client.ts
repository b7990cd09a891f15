// Otherwise zod tries `new Function`, which the content security policy reports as a violation.
// Importing zod to say so would add it to every page.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
