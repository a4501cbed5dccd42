package library

const val VERSION = 2
const val API = "/api/v$VERSION"

object Paths {
    const val BOOKS = "books"
    const val BOOK = "{isbn}"
    const val LOANS = "/loans"
}
