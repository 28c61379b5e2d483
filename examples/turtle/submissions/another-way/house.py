from turtle import Screen, Turtle

screen = Screen()
size = screen.numinput("House", "How large?")
pen = Turtle()
pen.pensize(3)
pen.color("navy", "gold")
pen.goto(0, size)
pen.begin_fill()
pen.setheading(60)
for _ in range(3):
    pen.forward(size)
    pen.right(120)
pen.end_fill()
for x, y in [(1, 1), (1, 0), (0.6, 0), (0.6, 0.5), (0.4, 0.5), (0.4, 0), (1, 0), (0, 0)]:
    pen.goto(x * size, y * size)
screen.exitonclick()
