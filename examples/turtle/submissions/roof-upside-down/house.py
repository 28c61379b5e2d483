import turtle


def rectangle(width, height):
    for side in (width, height, width, height):
        turtle.forward(side)
        turtle.left(90)


size = int(input())
rectangle(size, size)
turtle.forward(0.4 * size)
rectangle(size / 5, size / 2)
turtle.penup()
turtle.goto(0, size)
turtle.pendown()
turtle.fillcolor("firebrick")
turtle.begin_fill()
for _ in range(3):
    turtle.forward(size)
    turtle.right(120)
turtle.end_fill()
turtle.done()
