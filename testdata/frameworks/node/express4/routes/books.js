const router = require("express").Router();
const reply = (request, response) => response.send("ok");

router.route("/").get(reply).post(reply);
router.get("/:id", reply).delete("/:id", reply);

const notes = require("express").Router({ mergeParams: true });
router.use("/:id/notes", notes);
notes.put("/:note", reply);

module.exports = router;
