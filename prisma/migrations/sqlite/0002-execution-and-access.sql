-- CreateTable
CREATE TABLE "ServerSecret" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "SignInAttempt" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "points" INTEGER NOT NULL,
    "expire" DATETIME
);

-- CreateTable
CREATE TABLE "Dispatch" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "scope" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "turn" INTEGER,
    "planId" TEXT,
    "confirmedIn" INTEGER,
    "by" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "order" TEXT NOT NULL,
    "baseline" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "message" TEXT,
    "absentSince" DATETIME,
    "version" INTEGER NOT NULL,
    "open" BOOLEAN NOT NULL
);

-- CreateTable
CREATE TABLE "FollowOnRule" (
    "sourceId" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "upstreams" TEXT NOT NULL,
    "names" TEXT NOT NULL,
    "notBefore" TEXT NOT NULL,
    "limit" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "onBy" TEXT,
    "onAt" DATETIME,

    PRIMARY KEY ("sourceId", "target")
);

-- CreateTable
CREATE TABLE "FollowOnDay" (
    "scope" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "date" TEXT NOT NULL,
    "slot" DATETIME,
    "ending" TEXT,
    "setAside" INTEGER NOT NULL DEFAULT 0,

    PRIMARY KEY ("scope", "date", "target")
);

-- CreateTable
CREATE TABLE "Notice" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "at" DATETIME NOT NULL,
    "event" TEXT NOT NULL,
    "dueAt" DATETIME,
    "attempts" INTEGER NOT NULL DEFAULT 0
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Plan" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "sourceId" TEXT NOT NULL,
    "openKey" TEXT,
    "createdAt" DATETIME NOT NULL,
    "createdBy" TEXT,
    "revision" INTEGER NOT NULL,
    "details" TEXT NOT NULL,
    "tally" TEXT NOT NULL,
    "executing" BOOLEAN NOT NULL DEFAULT false
);
INSERT INTO "new_Plan" ("createdAt", "createdBy", "details", "id", "openKey", "revision", "sourceId", "tally") SELECT "createdAt", "createdBy", "details", "id", "openKey", "revision", "sourceId", "tally" FROM "Plan";
DROP TABLE "Plan";
ALTER TABLE "new_Plan" RENAME TO "Plan";
CREATE INDEX "Plan_sourceId_createdAt_idx" ON "Plan"("sourceId", "createdAt");
CREATE UNIQUE INDEX "Plan_sourceId_openKey_key" ON "Plan"("sourceId", "openKey");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Dispatch_scope_open_idx" ON "Dispatch"("scope", "open");

-- CreateIndex
CREATE UNIQUE INDEX "Dispatch_scope_runId_attempt_key" ON "Dispatch"("scope", "runId", "attempt");

-- CreateIndex
CREATE UNIQUE INDEX "Dispatch_scope_turn_key" ON "Dispatch"("scope", "turn");

-- CreateIndex
CREATE INDEX "Notice_dueAt_idx" ON "Notice"("dueAt");
