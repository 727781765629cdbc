import { expect, test } from "vitest";
import { describePostgresUrl, readConnectionSettings } from "../../src/store/sync/postgres.ts";

test.each([
  ["db.example/lcm", true],
  ["db.example/lcm?sslmode=require", true],
  ["db.example/lcm?sslmode=prefer", true],
  ["127.0.0.1.example/lcm", true],
  ["db.example/lcm?sslmode=no-verify", false],
  ["db.example/lcm?sslmode=disable", undefined],
  ["localhost:5433/lcm", undefined],
  ["[::1]/lcm", undefined],
])("whether TLS is verified for %s: %s", (place, isVerified) => {
  expect(readConnectionSettings(`postgres://dev@${place}`).ssl.rejectUnauthorized).toBe(isVerified);
});

test("no spelling of a password is shown", () => {
  for (const url of ["postgres://dev:p@ss@db.example/lcm", "postgresql://dev@db.example/lcm?password=p%40ss"]) {
    expect([describePostgresUrl(url), readConnectionSettings(url).password()]).toEqual([
      "postgres://dev@db.example/lcm",
      "p@ss",
    ]);
  }
  for (const password of ["12/ab", "12#ab", "12?ab", "50%", "ab/cd"]) {
    expect(() => describePostgresUrl(`postgres://dev:${password}@db.example/lcm`)).toThrow(/^Write the URL as/);
  }
});
