# The published network and recipe: nothing changes.
{}
