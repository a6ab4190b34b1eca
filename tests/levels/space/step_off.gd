# Walks a cylinder off each ledge in job.json, by Godot's own collision tests, and prints how far it fell.
extends SceneTree

var job
var body = KinematicBody.new()
var frames = 0


func _initialize():
	var file = File.new()
	file.open("res://job.json", File.READ)
	job = parse_json(file.get_as_text())
	var corners = PoolVector3Array()
	for corner in job.corners:
		corners.append(vector(corner))
	var faces = ConcavePolygonShape.new()
	faces.set_faces(corners)
	var cylinder = CylinderShape.new()
	cylinder.radius = job.radius
	cylinder.height = job.height
	add(StaticBody.new(), faces)
	add(body, cylinder)


func vector(values):
	return Vector3(values[0], values[1], values[2])


func add(node, shape):
	shape.margin = 0.002
	node.shape_owner_add_shape(node.create_shape_owner(node), shape)
	root.add_child(node)


# In short moves, since one long sweep loses precision.
func fall():
	var from = body.translation.y
	while body.translation.y > job.bottom:
		if body.move_and_collide(Vector3(0, -0.25, 0)):
			return from - body.translation.y
	return -1


# Each stride starts at standing height again, because Bullet sinks a little into an edge that it only grazes.
func step_off(ledge):
	var outward = vector(ledge.outward)
	body.translation = vector(ledge.point) + Vector3(0, job.height / 2 + 0.4, 0) + outward * job.radius * 0.8
	var settled = fall()
	if settled < 0 or settled > 0.6:
		return 0
	var standing = body.translation.y
	for _stride in range(6):
		body.translation.y = standing + 0.05
		body.move_and_collide(outward * job.radius / 3)
		if fall() < 0:
			return -1
		if standing - body.translation.y > job.step:
			return standing - body.translation.y
	return 0


func _iteration(_delta):
	frames += 1
	if frames == 3:
		var falls = []
		for ledge in job.ledges:
			falls.append(step_off(ledge))
		print("FALLS ", to_json(falls))
		quit()
