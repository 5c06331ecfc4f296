"""Other stream processors, doing only the first step of the job: counting URL patterns."""
