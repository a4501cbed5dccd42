package sample

const val KOTLIN = "/kotlin"

object Versions {
    const val FIRST = "$KOTLIN/v1"
}
