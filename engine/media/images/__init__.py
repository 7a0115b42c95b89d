"""Reading images, and drawing small pictures of their patches."""
