"""What leaves the teacher's computer: the students' `bundle` and `page`, and a `gradescope` autograder."""
