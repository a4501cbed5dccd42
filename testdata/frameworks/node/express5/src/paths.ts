export enum Paths {
  Api = "/api/v2",
  Books = "/books",
}
