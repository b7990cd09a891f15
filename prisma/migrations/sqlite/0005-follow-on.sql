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
