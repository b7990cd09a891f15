-- CreateTable
CREATE TABLE "FollowOnRule" (
    "sourceId" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "upstreams" TEXT NOT NULL,
    "names" TEXT NOT NULL,
    "notBefore" TEXT NOT NULL,
    "limit" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "onBy" TEXT,
    "onAt" TIMESTAMP(3),

    CONSTRAINT "FollowOnRule_pkey" PRIMARY KEY ("sourceId","target")
);

-- CreateTable
CREATE TABLE "FollowOnDay" (
    "scope" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "date" TEXT NOT NULL,
    "slot" TIMESTAMP(3),
    "ending" TEXT,
    "setAside" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "FollowOnDay_pkey" PRIMARY KEY ("scope","date","target")
);
