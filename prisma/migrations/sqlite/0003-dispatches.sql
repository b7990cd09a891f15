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
