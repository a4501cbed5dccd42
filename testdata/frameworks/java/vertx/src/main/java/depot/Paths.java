package depot;

/** Paths that several classes share. */
final class Paths {
  static final int VERSION = 2;
  static final String API = "/api/v" + VERSION;
  static final String PARCELS = "/parcels";
  static final String PARCEL = PARCELS + "/:parcelId";

  private Paths() {}
}
